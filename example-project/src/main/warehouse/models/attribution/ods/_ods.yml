models:
  - name: ods_ad_events
    description: Ad events as delivered, re-deliveries included. Gaps are warned about and kept.
    columns:
      - name: event_id
        data_tests:
          - not_null: {config: {severity: warn}}
      - name: user_id
        data_tests:
          - not_null: {config: {severity: warn}}
      - name: event_time
        data_tests:
          - not_null: {config: {severity: warn}}
      - name: event_type
        data_tests:
          - accepted_values: {values: [impression, click, conversion], config: {severity: warn}}

  - name: ods_campaign_creatives
    description: A row a campaign and creative. It is stored, so that its names can be indexed for search.
    config:
      materialized: dynamic
      indexes: [{columns: [campaign_name], type: inverted}]
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [campaign_id, creative_id]}

  - name: ods_identity_map
    description: A row a channel's user id, with its person. An id mapped to several takes the first.
    columns:
      - name: user_id
        data_tests: [unique, not_null]

  - name: ods_conversion_values
    description: A row a conversion whose value is known.
    columns:
      - name: conversion_id
        data_tests: [unique, not_null]
