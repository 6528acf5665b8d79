models:
  - name: dws_attribution_last_touch
    description: Conversions by the channel and campaign of their last touch.
    data_tests: &one_row_a_campaign_name
      - unique_combination_of_columns: {combination_of_columns: [attributed_channel, attributed_campaign_name]}
    columns: &single_touch
      - &channel {name: attributed_channel, description: "The touch's channel, or `unattributed` for an empty path."}
      - &campaign {name: attributed_campaign_name, description: The touch's campaign; NULL where unknown or unattributed.}
      - {name: conversions, description: Conversions credited.}
      - &value {name: attributed_value, description: "Credit in conversions, to 4 places."}

  - name: dws_attribution_first_touch
    description: Conversions by the channel and campaign of their first touch.
    data_tests: *one_row_a_campaign_name
    columns: *single_touch

  - name: dws_attribution_linear
    description: Credit where each touch on a path gets an equal share.
    data_tests: *one_row_a_campaign_name
    columns: &multi_touch
      - *channel
      - *campaign
      - {name: touch_count, description: Pairs of a conversion and a touch; 0 for `unattributed`.}
      - *value

  - name: dws_attribution_position_based
    description: Credit where the first and last touch get 40% each and the middle shares 20%.
    data_tests: *one_row_a_campaign_name
    columns: *multi_touch

  - name: dws_attribution_time_decay
    description: Credit where a touch's weight halves with every `half_life_days` of age.
    data_tests: *one_row_a_campaign_name
    columns: *multi_touch

  - name: dws_attribution_daily
    description: Credit under each model by the day of the conversion.
    data_tests:
      - unique_combination_of_columns:
          combination_of_columns: [conversion_date, attributed_channel, attributed_campaign_name]
    columns:
      - {name: conversion_date, description: "The conversion's day, in UTC."}
      - *channel
      - *campaign
      - {name: last_touch_conversions, description: Credit under last touch.}
      - {name: first_touch_conversions, description: Credit under first touch.}
      - {name: linear_conversions, description: Credit under the linear model.}
      - {name: position_based_conversions, description: Credit under the position-based model.}
      - {name: time_decay_conversions, description: Credit under time decay.}

  - name: dws_campaign_credit
    description: >
      A row a campaign that is funded or has events, and one for the unattributed rest. For each model it holds,
      unrounded, the credited conversions (`_conversions`), their revenue (`_revenue`), and the credit for conversions
      whose value is unknown (`_unvalued`).
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [campaign_id, is_unattributed]}
