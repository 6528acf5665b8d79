unit_tests:
  - name: a_redelivered_event_counts_once
    description: Events of one instant go by id, and one whose creative is unknown is kept.
    model: dwd_user_journey
    given:
      - input: ref('dwd_person_events')
        format: csv
        rows: |
          event_id,user_id,event_time,campaign_id,creative_id
          e2,ann,2024-01-01 09:00:00,spring,banner
          e1,ann,2024-01-01 09:00:00,spring,unlisted
          e2,ann,2024-01-01 09:00:00,spring,banner
      - input: ref('ods_campaign_creatives')
        rows: [{campaign_id: spring, creative_id: banner, campaign_name: Spring}]
    expect:
      rows:
        - {event_id: e1, touch_seq: 1, campaign_name: null}
        - {event_id: e2, touch_seq: 2, campaign_name: Spring}

  - name: each_model_shares_out_one_conversion
    description: A touch exactly at the start of the window counts, and one a second earlier does not.
    model: dwd_attribution_credit
    overrides:
      vars: {lookback_days: 21, impression_lookback_days: 21, half_life_days: 7}
    given:
      - input: ref('dwd_user_journey')
        format: csv
        rows: |
          user_id,touch_seq,event_type,event_time,channel
          ann,1,click,2023-12-31 23:59:59,too_early
          ann,2,impression,2024-01-01 00:00:00,weibo
          ann,3,click,2024-01-01 00:00:00,google
          ann,4,click,2024-01-08 00:00:00,douyin
          ann,5,click,2024-01-15 00:00:00,wechat
          ann,6,conversion,2024-01-22 00:00:00,wechat
          bob,1,conversion,2024-01-22 00:00:00,google
    expect:
      format: csv
      rows: |
        attributed_channel,first_touch_credit,last_touch_credit,linear_credit,position_based_credit,time_decay_credit
        weibo,1,0,0.25,0.4,0.125
        google,0,0,0.25,0.1,0.125
        douyin,0,0,0.25,0.1,0.25
        wechat,0,1,0.25,0.4,0.5
        unattributed,1,1,1,1,1
