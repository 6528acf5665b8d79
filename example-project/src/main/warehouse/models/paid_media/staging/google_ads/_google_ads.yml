sources:
  - name: google_ads
    description: Google Ads exports, with the API's dotted column names and money in micros.
    schema: "${target.schema}_raw"
    tables:
      - {name: campaign, identifier: "google_ads_campaign${var('export')}"}
      - {name: campaign_budget, identifier: "google_ads_campaign_budget${var('export')}"}
      - {name: ad_group, identifier: google_ads_ad_group}
      - {name: ad_group_ad, identifier: google_ads_ad_group_ad}
      - {name: campaign_report, identifier: "google_ads_campaign_report${var('export')}"}

models:
  - name: google_ads__campaign_stg
    description: A row a campaign, as last exported.
    columns:
      - name: campaign_pk
        description: A hash of the customer and campaign ids, the same on every run and engine.
        data_tests:
          - unique: {config: {severity: warn}}  # the snapshot keeps the latest load
      - name: customer_id
        description: The account, cut from the resource name.
        data_tests:
          - not_null: {config: {severity: warn}}
      - name: campaign_id
        data_tests: [not_null]
      - name: campaign_budget_ref
        data_tests:
          - relationships: {to: "ref('google_ads__budget_stg')", field: campaign_budget_ref, config: {severity: warn}}

  - name: google_ads__budget_stg
    description: A row a budget, which several campaigns may share.
    columns:
      - {name: budget_id, data_tests: [unique, not_null]}

  - name: google_ads__ad_group_stg
    description: A row an ad group.
    columns:
      - {name: ad_group_id, data_tests: [unique, not_null]}
      - name: campaign_id
        data_tests:
          - relationships: {to: "ref('google_ads__campaign_stg')", field: campaign_id, config: {severity: warn}}

  - name: google_ads__ad_stg
    description: A row an ad in an ad group. One ad can be in several.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [ad_group_id, ad_id]}
    columns:
      - name: ad_group_id
        data_tests:
          - relationships: {to: "ref('google_ads__ad_group_stg')", field: ad_group_id, config: {severity: warn}}

  - name: google_ads__report_stg
    description: A row a campaign, day, device and network.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [campaign_id, report_date, device, network]}
