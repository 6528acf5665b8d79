models:
  - name: dwd_campaigns
    description: A row a funded campaign, with its budget once.
    columns:
      - name: campaign_id
        data_tests: [unique, not_null]

  - name: dwd_person_events
    description: Ad events with each channel's user id replaced by the person's, where the identity map has one.

  - name: dwd_user_journey
    description: Each event once, with its campaign's metadata and its place among the user's events.
    config:
      indexes: [{columns: [user_id], type: bloom}]
    data_tests:
      - row_count_drop: {max_percent: 10}
    columns:
      - name: event_id
        description: The event. One id under two users is two events, and is warned about.
        data_tests:
          - unique: {config: {severity: warn}}
      - {name: user_id, description: "The person, or the channel's id where the identity map has none."}
      - {name: channel_user_id, description: The id as the channel sent it.}
      - {name: channel, description: "The event's channel, which may differ from the campaign's."}
      - {name: event_type, description: "`impression`, `click` or `conversion`."}
      - {name: event_time, description: "When it happened, in UTC."}
      - name: campaign_id
        description: The event's own campaign.
        data_tests:
          - relationships: {to: "ref('dwd_campaigns')", field: campaign_id, config: {severity: warn}}
      - {name: campaign_name, description: NULL where the metadata lacks this campaign and creative.}
      - {name: budget, description: The campaign's whole budget. Do not sum it.}
      - {name: creative_id, description: The creative shown.}
      - {name: creative_type, description: "Text, image or video."}
      - {name: platform, description: Web or app.}
      - {name: region, description: Where the user was.}
      - name: touch_seq
        description: Numbers the user's events from 1, by time and then event id.
        data_tests: [not_null]

  - name: dwd_attribution_credit
    description: >
      Unrounded credit for each conversion and touch on its path, under all five models. A conversion with an empty
      path has one row with no touch. Every attribution report aggregates this table.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [user_id, conversion_seq, path_position]}
    columns:
      - {name: user_id, description: Who converted.}
      - {name: conversion_id, description: The conversion's event id.}
      - {name: conversion_seq, description: The conversion's `touch_seq` in the journey.}
      - {name: conversion_time, description: When the user converted.}
      - {name: touch_id, description: The touch's event id; NULL on an empty path.}
      - {name: touch_seq, description: The touch's place in the journey; NULL on an empty path.}
      - {name: touch_type, description: "`impression` or `click`."}
      - {name: touch_time, description: When the touch happened.}
      - {name: path_position, description: "The touch's place on this path, from 1."}
      - {name: attributed_channel, description: "The touch's channel, or `unattributed`."}
      - {name: attributed_campaign_id, description: The touch's campaign.}
      - {name: attributed_campaign_name, description: "Its name, where known."}
      - {name: last_touch_credit, description: 1 for the path's last touch.}
      - {name: first_touch_credit, description: 1 for the path's first touch.}
      - {name: linear_credit, description: An equal share.}
      - {name: position_based_credit, description: "40% first, 40% last and 20% over the middle; equal shares on a path of one or two."}
      - {name: time_decay_credit, description: A share that halves with every `half_life_days` of age.}
