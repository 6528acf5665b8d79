seeds:
  - name: tiktok_ads_campaigns
    description: Invented. Campaigns.
    config:
      column_types:
        advertiser_id: varchar
        campaign_id: varchar
        campaign_name: varchar
        objective_type: varchar
        operation_status: varchar
        budget_mode: varchar
        budget: decimal(18, 2)
        modify_time: timestamp
        loaded_at: timestamp

  - name: tiktok_ads_ad_groups
    description: Invented. Ad groups.
    config:
      column_types:
        adgroup_id: varchar
        campaign_id: varchar
        adgroup_name: varchar
        operation_status: varchar
        optimization_goal: varchar
        bid_price: decimal(18, 2)
        loaded_at: timestamp

  - name: tiktok_ads_ads
    description: Invented. Ads.
    config:
      column_types:
        ad_id: varchar
        adgroup_id: varchar
        ad_name: varchar
        operation_status: varchar
        ad_format: varchar
        call_to_action: varchar
        loaded_at: timestamp

  - name: tiktok_ads_hourly_report
    description: "Invented. A row an ad and hour. Metrics are text, with a dash where there is no figure."
    config:
      column_types:
        advertiser_id: varchar
        campaign_id: varchar
        ad_id: varchar
        stat_time_hour: timestamp
        currency: varchar
        impressions: varchar
        clicks: varchar
        spend: varchar
        conversion: varchar
        total_purchase_value: varchar
        loaded_at: timestamp
