seeds:
  - name: bing_ads_campaigns
    description: Invented. Campaigns; deleted ones are simply absent.
    config:
      column_types: &bing_ads_campaigns
        account_id: bigint
        campaign_id: bigint
        campaign_name: varchar
        status: varchar
        campaign_type: varchar
        daily_budget: decimal(18, 2)
        bid_strategy_type: varchar
        loaded_at: timestamp

  - name: bing_ads_campaigns_day2
    description: Invented. Campaign 485100002 is deleted.
    config:
      column_types: *bing_ads_campaigns

  - name: bing_ads_campaigns_day3
    description: Invented. Campaign 485100002 is back.
    config:
      column_types: *bing_ads_campaigns

  - name: bing_ads_ad_groups
    description: Invented. Ad groups; deleted ones are simply absent.
    config:
      column_types: &bing_ads_ad_groups
        ad_group_id: bigint
        campaign_id: bigint
        ad_group_name: varchar
        status: varchar
        cpc_bid: decimal(18, 2)
        loaded_at: timestamp

  - name: bing_ads_ad_groups_day2
    description: Invented. Campaign 485100002 is deleted.
    config:
      column_types: *bing_ads_ad_groups

  - name: bing_ads_ad_groups_day3
    description: Invented. Campaign 485100002 is back.
    config:
      column_types: *bing_ads_ad_groups

  - name: bing_ads_ads
    description: Invented. Ads; deleted ones are simply absent.
    config:
      column_types: &bing_ads_ads
        ad_id: bigint
        ad_group_id: bigint
        ad_type: varchar
        title: varchar
        status: varchar
        final_url: varchar
        loaded_at: timestamp

  - name: bing_ads_ads_day2
    description: Invented. Campaign 485100002 is deleted.
    config:
      column_types: *bing_ads_ads

  - name: bing_ads_ads_day3
    description: Invented. Campaign 485100002 is back.
    config:
      column_types: *bing_ads_ads

  - name: bing_ads_ad_report
    description: Invented. A row an ad and day.
    config:
      column_types: &bing_ads_ad_report
        time_period: date
        account_id: bigint
        campaign_id: bigint
        ad_id: bigint
        currency_code: varchar
        impressions: bigint
        clicks: bigint
        spend: decimal(18, 2)
        conversions: decimal(18, 2)
        revenue: decimal(18, 2)
        loaded_at: timestamp

  - name: bing_ads_ad_report_day2
    description: Invented. Adds 3 January. The deleted campaign's spend stays.
    config:
      column_types: *bing_ads_ad_report

  - name: bing_ads_ad_report_day3
    description: Invented. Adds 4 January.
    config:
      column_types: *bing_ads_ad_report
