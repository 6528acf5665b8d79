models:
  - name: meta_ads__ad_daily_int
    description: Meta's spend and purchases side by side, a row an ad and day.

  - name: paid_media__campaign_scd_int
    description: Every version of every platform's campaigns, in one shape.
    charts:
      - title: Campaign history
        description: Each bar is a version of a Google Ads or Bing Ads campaign. The current ones are blue.
        type: timeline
        key: [platform_source, campaign_id]
        label: [campaign_name, campaign_status]
        where: platform_source in ('google_ads', 'bing_ads')
        front_page: 5
    data_tests:
      - expression_is_true:
          expression: next_valid_from is null or (dbt_valid_to is not null and dbt_valid_to <= next_valid_from)
    columns:
      - {name: campaign_version_key, description: Identifies the version across platforms., data_tests: [unique, not_null]}
      - {name: campaign_key, description: Identifies the campaign across platforms.}
      - name: platform_source
        description: The platform.
        data_tests:
          - accepted_values: {values: [google_ads, meta_ads, bing_ads, tiktok_ads, rtb_house, insider]}
      - {name: account_id, description: "The platform's account, customer or advertiser."}
      - {name: campaign_id, description: "The platform's id, as text. Another platform may use the same."}
      - {name: campaign_name, description: The name on the platform.}
      - {name: normalized_campaign_name, description: "The name in `campaign_normalization_long`, or else the platform's."}
      - {name: campaign_status, description: The status in the platform's words; NULL for Insider.}
      - {name: start_date, description: "The first day, where the platform has one."}
      - {name: end_date, description: "The last day, where the platform has one."}
      - {name: version_number, description: Numbers the campaign's versions from 1.}
      - {name: dbt_valid_from, description: When a snapshot first saw this version.}
      - {name: dbt_valid_to, description: When it was replaced or deleted; NULL while it holds.}
      - {name: next_valid_from, description: When the next version starts. It is later than `dbt_valid_to` after a deletion.}
      - name: is_latest
        description: True for the campaign's newest version, open or not.
        data_tests:
          - true_once_per: {per: [platform_source, campaign_id]}
      - {name: is_deleted, description: True for a latest version that is closed.}
