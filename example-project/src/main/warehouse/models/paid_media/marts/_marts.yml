models:
  - name: paid_media__campaigns_dim
    description: A row a campaign of any platform as last seen, deleted campaigns included.
    columns:
      - {name: campaign_key, description: Identifies the campaign across platforms., data_tests: [unique, not_null]}
      - {name: platform_source, description: The platform.}
      - {name: account_id, description: "The platform's account, customer or advertiser."}
      - {name: campaign_id, description: "The platform's id, as text. Another platform may use the same."}
      - {name: campaign_name, description: The name on the platform.}
      - {name: normalized_campaign_name, description: "The shared name, or else the platform's."}
      - {name: campaign_status, description: "The last status seen, in the platform's words; NULL for Insider."}
      - {name: start_date, description: "The first day, where the platform has one."}
      - {name: end_date, description: "The last day, where the platform has one."}
      - {name: versions, description: How many versions the history holds.}
      - {name: last_changed_at, description: When a snapshot first saw the latest version.}
      - {name: is_deleted, description: True where the platform no longer exports the campaign.}
      - {name: deleted_at, description: When a snapshot found it gone.}

  - name: paid_media__campaign_daily_fct
    description: All platforms' figures by campaign and day, in US dollars. It reads no snapshot.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [platform_source, campaign_id, report_date]}
      - expression_is_true: {expression: has_rate}
    columns:
      - {name: platform_source, description: The platform.}
      - {name: campaign_id, description: "The platform's id, as text."}
      - {name: report_date, description: The day as the platform reports it.}
      - {name: impressions, description: "Ads shown, or messages delivered."}
      - {name: clicks, description: Clicks.}
      - {name: conversions, description: Conversions that the platform claims.}
      - {name: spend_usd, description: Spend at that day's rate.}
      - {name: revenue_usd, description: "Revenue that the platform claims, at that day's rate."}
      - {name: has_rate, description: "False where `currency_rates` lacks a rate that an amount needs, which fails the build."}
