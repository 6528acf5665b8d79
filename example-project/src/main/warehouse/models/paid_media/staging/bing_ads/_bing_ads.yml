sources:
  - name: bing_ads
    description: Bing Ads exports. A deleted campaign vanishes, with its ad groups and ads, while its spend stays.
    schema: "${target.schema}_raw"
    tables:
      - {name: campaigns, identifier: "bing_ads_campaigns${var('export')}"}
      - {name: ad_groups, identifier: "bing_ads_ad_groups${var('export')}"}
      - {name: ads, identifier: "bing_ads_ads${var('export')}"}
      - {name: ad_report, identifier: "bing_ads_ad_report${var('export')}"}

models:
  - name: bing_ads__campaign_stg
    description: A row a campaign that still exists.
    columns:
      - {name: campaign_id, data_tests: [unique, not_null]}

  - name: bing_ads__ad_group_stg
    description: A row an ad group that still exists.
    columns:
      - {name: ad_group_id, data_tests: [unique, not_null]}
      - name: campaign_id
        data_tests:
          - relationships: {to: "ref('bing_ads__campaign_stg')", field: campaign_id, config: {severity: warn}}

  - name: bing_ads__ad_stg
    description: A row an ad that still exists.
    columns:
      - {name: ad_id, data_tests: [unique, not_null]}
      - name: ad_group_id
        data_tests:
          - relationships: {to: "ref('bing_ads__ad_group_stg')", field: ad_group_id, config: {severity: warn}}

  - name: bing_ads__report_stg
    description: A row an ad and day. Its campaign may be in the snapshot only.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [ad_id, report_date]}
