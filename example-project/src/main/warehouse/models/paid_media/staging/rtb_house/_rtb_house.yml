sources:
  - name: rtb_house
    description: RTB House exports. Ids are hashes, and nothing lies below a campaign.
    schema: "${target.schema}_raw"
    tables:
      - {name: campaigns, identifier: rtb_house_campaigns}
      - {name: stats, identifier: rtb_house_stats}

models:
  - name: rtb_house__campaign_stg
    description: A row a campaign.
    columns:
      - {name: campaign_id, data_tests: [unique, not_null]}

  - name: rtb_house__report_stg
    description: A row a campaign and day.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [campaign_id, report_date]}
