models:
  - name: google_ads__daily_fct
    description: Google Ads by campaign and day, summed over devices and networks, with micros turned into units.
    data_tests: &grain
      - unique_combination_of_columns: {combination_of_columns: [campaign_id, report_date, currency]}
    columns: &columns
      - {name: campaign_id, description: "The platform's id, as text."}
      - {name: report_date, description: The day as the platform reports it., data_tests: [not_null]}
      - {name: currency, description: The currency of `spend` and `revenue`.}
      - {name: impressions, description: "Ads shown, or messages delivered."}
      - {name: clicks, description: Clicks.}
      - {name: spend, description: What the platform charged.}
      - {name: conversions, description: "Conversions that the platform claims, which can be fractions."}
      - {name: revenue, description: Their value by the platform's count.}
      - {name: loaded_at, description: The newest load among the raw rows.}

  - name: meta_ads__daily_fct
    description: Both Meta Ads accounts by campaign and day. Conversions are `purchase` actions.
    data_tests: *grain
    columns: *columns

  - name: bing_ads__daily_fct
    description: Bing Ads by campaign and day, deleted campaigns included.
    data_tests: *grain
    columns: *columns

  - name: tiktok_ads__daily_fct
    description: TikTok Ads by campaign and day, summed over hours.
    data_tests: *grain
    columns: *columns

  - name: rtb_house__daily_fct
    description: RTB House by campaign and day.
    data_tests: *grain
    columns: *columns

  - name: insider__daily_fct
    description: Insider events counted by campaign, day and currency. Only purchases have a currency; spend is 0.
    data_tests: *grain
    columns: *columns
