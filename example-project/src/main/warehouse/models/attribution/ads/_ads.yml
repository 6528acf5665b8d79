models:
  - name: ads_campaign_roi
    description: Events by their own campaign, channel and creative type, with no attribution.
    config:
      contract: {enforced: true}  # dashboards read it, so a change of its columns must be made here too
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [campaign_id, campaign_name, channel, creative_type]}
    columns:
      - {name: campaign_id, data_type: varchar, description: The events' campaign.}
      - {name: campaign_name, data_type: varchar, description: NULL where the metadata lacks the campaign and creative.}
      - {name: channel, data_type: varchar, description: The events' channel.}
      - {name: creative_type, data_type: varchar, description: "Text, image or video."}
      - {name: campaign_budget, data_type: "decimal(18, 2)", description: "The campaign's whole budget, repeated on each of its rows."}
      - {name: impressions, data_type: bigint, description: Impression events.}
      - {name: clicks, data_type: bigint, description: Click events.}
      - {name: conversions, data_type: bigint, description: Conversion events that carry this campaign.}
      - {name: unique_users, data_type: bigint, description: Users with any of these events.}
      - name: ctr_pct
        data_type: decimal(18, 2)
        description: Clicks per 100 impressions; 0 with none. It exceeds 100 where impressions went unrecorded.
        data_tests: [not_null]
      - name: cvr_pct
        data_type: decimal(18, 2)
        description: Conversions per 100 clicks; 0 with none.
        data_tests: [not_null]
      - name: cost_per_conversion
        data_type: decimal(38, 2)
        description: The whole budget over this row's conversions; NULL with none. Never sum it across creative types.

  - name: ads_attribution_comparison
    description: A row a campaign, with credited conversions and their cost under each model side by side.
    charts:
      - title: Conversions by channel
        description: The same conversions, credited by five attribution models.
        type: bar
        x: channel
        y:
          - last_touch_conversions
          - first_touch_conversions
          - linear_conversions
          - position_based_conversions
          - time_decay_conversions
        aggregate: sum
        front_page: 1
      - title: "Cost per conversion, in ${var('currency')}"
        description: A campaign's budget over its credit, where it has any.
        type: bar
        x: campaign_name
        y:
          - last_touch_cost_per_conversion
          - first_touch_cost_per_conversion
          - linear_cost_per_conversion
          - position_based_cost_per_conversion
          - time_decay_cost_per_conversion
        where: budget is not null and linear_conversions > 0
        front_page: 2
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

  - name: ads_creative_search
    description: The creatives whose campaign's name has every word of `search_words`, in any letter case.
    columns:
      - {name: campaign_id, description: The campaign.}
      - {name: campaign_name, description: The name that matched.}
      - {name: channel, description: The campaign's channel.}
      - {name: creative_id, description: The creative.}
      - {name: creative_type, description: "Text, image or video."}
