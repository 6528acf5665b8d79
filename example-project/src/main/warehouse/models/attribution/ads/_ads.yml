models:
  - name: ads_campaign_roi
    description: Events by their own campaign, channel and creative type, with no attribution.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [campaign_id, campaign_name, channel, creative_type]}
    columns:
      - {name: campaign_id, description: The events' campaign.}
      - {name: campaign_name, description: NULL where the metadata lacks the campaign and creative.}
      - {name: channel, description: The events' channel.}
      - {name: creative_type, description: "Text, image or video."}
      - {name: campaign_budget, description: "The campaign's whole budget, repeated on each of its rows."}
      - {name: impressions, description: Impression events.}
      - {name: clicks, description: Click events.}
      - {name: conversions, description: Conversion events that carry this campaign.}
      - {name: unique_users, description: Users with any of these events.}
      - name: ctr_pct
        description: Clicks per 100 impressions; 0 with none. It exceeds 100 where impressions went unrecorded.
        data_tests: [not_null]
      - name: cvr_pct
        description: Conversions per 100 clicks; 0 with none.
        data_tests: [not_null]
      - name: cost_per_conversion
        description: The whole budget over this row's conversions; NULL with none. Never sum it across creative types.

  - name: ads_attribution_comparison
    description: A row a campaign, with credited conversions and their cost under each model side by side.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [campaign_id, is_unattributed]}
    columns:
      - &id {name: campaign_id, description: NULL for the unattributed rest and for touches that name no campaign.}
      - &name {name: campaign_name, description: NULL where the metadata lacks the campaign.}
      - &channel {name: channel, description: "The campaign's channel, or `unattributed`."}
      - &rest {name: is_unattributed, description: True for the conversions with an empty path.}
      - {name: budget, description: "The campaign's budget, counted once, so it may be summed."}
      - {name: last_touch_conversions, description: Credit under last touch.}
      - {name: first_touch_conversions, description: Credit under first touch.}
      - {name: linear_conversions, description: Credit under the linear model.}
      - {name: position_based_conversions, description: Credit under the position-based model.}
      - {name: time_decay_conversions, description: Credit under time decay.}
      - {name: last_touch_cost_per_conversion, description: Budget over last-touch credit; NULL with none.}
      - {name: first_touch_cost_per_conversion, description: Budget over first-touch credit; NULL with none.}
      - {name: linear_cost_per_conversion, description: Budget over linear credit; NULL with none.}
      - {name: position_based_cost_per_conversion, description: Budget over position-based credit; NULL with none.}
      - {name: time_decay_cost_per_conversion, description: Budget over time-decay credit; NULL with none.}

  - name: ads_attribution_roas
    description: Credited revenue and return on ad spend for each model and campaign. Filter to one model before summing.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [attribution_model, campaign_id, is_unattributed]}
    columns:
      - {name: attribution_model, description: The model that shares out the revenue.}
      - *id
      - *name
      - *channel
      - *rest
      - {name: budget, description: The campaign's budget.}
      - {name: credited_conversions, description: Credit in conversions.}
      - {name: conversions_without_value, description: "The part of that credit whose value is unknown, and so adds no revenue."}
      - {name: credited_revenue, description: "Each conversion's value times its credit, summed."}
      - {name: roas, description: Credited revenue over budget; NULL with no budget.}

  - name: ads_conversion_paths
    description: The sequences of channels that lead to conversions, the commonest first.
    columns:
      - name: path_rank
        description: 1 is the commonest; ties go by the path's text.
        data_tests: [unique, not_null]
      - {name: channel_path, description: "A channel a touch, in order, such as `google > wechat`."}
      - {name: touches, description: The path's length; 0 for `unattributed`.}
      - {name: conversions, description: Conversions with this path.}
      - {name: conversions_pct, description: Their share of all conversions.}

  - name: ads_attribution_summary
    description: The comparison's credited conversions to 2 places, narrow enough for a terminal.
    columns:
      - {name: campaign, description: "The campaign's name, else its id, else `unattributed` or `no campaign`."}
      - {name: last_touch, description: Credit under last touch.}
      - {name: first_touch, description: Credit under first touch.}
      - {name: linear, description: Credit under the linear model.}
      - {name: u_shaped, description: Credit under the position-based model.}
      - {name: decay, description: Credit under time decay.}
