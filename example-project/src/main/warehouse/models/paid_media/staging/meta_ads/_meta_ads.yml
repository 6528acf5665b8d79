sources:
  - name: meta_brand
    description: The brand's Meta Ads account, billed in US dollars.
    schema: "${var('meta_brand_schema', target.schema + '_raw_meta_brand')}"
    tables:
      - {name: campaigns, identifier: "campaigns${var('export')}"}
      - {name: ad_sets}
      - {name: ads}
      - {name: insights}
      - {name: actions}

  - name: meta_shop
    description: The shop's Meta Ads account, billed in euros. It has the same tables in a schema of its own.
    schema: "${var('meta_shop_schema', target.schema + '_raw_meta_shop')}"
    tables:
      - {name: campaigns}
      - {name: ad_sets}
      - {name: ads}
      - {name: insights}
      - {name: actions}

models:
  - name: meta_ads__campaign_stg
    description: A row a campaign of either account.
    columns:
      - {name: campaign_id, data_tests: [unique, not_null]}

  - name: meta_ads__ad_set_stg
    description: A row an ad set of either account.
    columns:
      - {name: ad_set_id, data_tests: [unique, not_null]}
      - name: campaign_id
        data_tests:
          - relationships: {to: "ref('meta_ads__campaign_stg')", field: campaign_id, config: {severity: warn}}

  - name: meta_ads__ad_stg
    description: A row an ad of either account.
    columns:
      - {name: ad_id, data_tests: [unique, not_null]}
      - name: ad_set_id
        data_tests:
          - relationships: {to: "ref('meta_ads__ad_set_stg')", field: ad_set_id, config: {severity: warn}}

  - name: meta_ads__insight_stg
    description: Delivery and spend, a row an ad and day.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [ad_id, report_date]}

  - name: meta_ads__action_stg
    description: A row an ad, day and action type. Joined to spend as it is, it would repeat the spend for each type.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [ad_id, report_date, action_type]}
