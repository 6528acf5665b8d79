sources:
  - name: tiktok_ads
    description: TikTok Ads exports. The report is hourly and its metrics are text.
    schema: "${target.schema}_raw"
    tables:
      - {name: campaigns, identifier: tiktok_ads_campaigns}
      - {name: ad_groups, identifier: tiktok_ads_ad_groups}
      - {name: ads, identifier: tiktok_ads_ads}
      - {name: hourly_report, identifier: tiktok_ads_hourly_report}

models:
  - name: tiktok_ads__campaign_stg
    description: A row a campaign.
    columns:
      - {name: campaign_id, data_tests: [unique, not_null]}

  - name: tiktok_ads__ad_group_stg
    description: A row an ad group.
    columns:
      - {name: ad_group_id, data_tests: [unique, not_null]}
      - name: campaign_id
        data_tests:
          - relationships: {to: "ref('tiktok_ads__campaign_stg')", field: campaign_id, config: {severity: warn}}

  - name: tiktok_ads__ad_stg
    description: A row an ad.
    columns:
      - {name: ad_id, data_tests: [unique, not_null]}
      - name: ad_group_id
        data_tests:
          - relationships: {to: "ref('tiktok_ads__ad_group_stg')", field: ad_group_id, config: {severity: warn}}

  - name: tiktok_ads__hourly_report_stg
    description: A row an ad and hour, with NULL for each dash.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [ad_id, report_hour]}
