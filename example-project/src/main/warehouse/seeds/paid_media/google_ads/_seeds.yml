seeds:
  - name: google_ads_campaign
    description: Invented. The campaign resource.
    config:
      column_types: &google_ads_campaign
        campaign.resource_name: varchar
        campaign.id: bigint
        campaign.name: varchar
        campaign.status: varchar
        campaign.serving_status: varchar
        campaign.advertising_channel_type: varchar
        campaign.advertising_channel_sub_type: varchar
        campaign.experiment_type: varchar
        campaign.start_date: date
        campaign.end_date: date
        campaign.bidding_strategy_type: varchar
        campaign.bidding_strategy: varchar
        campaign.ad_serving_optimization_status: varchar
        campaign.target_roas.target_roas: double precision
        campaign.target_cpa.target_cpa_micros: bigint
        campaign.target_spend.target_spend_micros: bigint
        campaign.campaign_budget: varchar
        campaign.final_url_suffix: varchar
        campaign.tracking_url_template: varchar
        campaign.tracking_setting.tracking_url: varchar
        campaign.optimization_score: double precision
        loaded_at: timestamp

  - name: google_ads_campaign_day2
    description: Invented. Campaign 20145000001 is renamed.
    config:
      column_types: *google_ads_campaign

  - name: google_ads_campaign_day3
    description: Invented. Only the load time moves.
    config:
      column_types: *google_ads_campaign

  - name: google_ads_campaign_budget
    description: Invented. The campaign budget resource.
    config:
      column_types: &google_ads_campaign_budget
        campaign_budget.resource_name: varchar
        campaign_budget.id: bigint
        campaign_budget.name: varchar
        campaign_budget.amount_micros: bigint
        campaign_budget.delivery_method: varchar
        campaign_budget.period: varchar
        campaign_budget.status: varchar
        loaded_at: timestamp

  - name: google_ads_campaign_budget_day2
    description: Invented. Budget 9001 is raised.
    config:
      column_types: *google_ads_campaign_budget

  - name: google_ads_campaign_budget_day3
    description: Invented. Only the load time moves.
    config:
      column_types: *google_ads_campaign_budget

  - name: google_ads_ad_group
    description: Invented. The ad group resource. Performance Max campaigns have none.
    config:
      column_types:
        ad_group.resource_name: varchar
        ad_group.id: bigint
        campaign.id: bigint
        ad_group.name: varchar
        ad_group.status: varchar
        ad_group.type: varchar
        ad_group.cpc_bid_micros: bigint
        loaded_at: timestamp

  - name: google_ads_ad_group_ad
    description: Invented. The ad group ad resource.
    config:
      column_types:
        ad_group_ad.resource_name: varchar
        ad_group_ad.ad.id: bigint
        ad_group.id: bigint
        ad_group_ad.ad.type: varchar
        ad_group_ad.status: varchar
        ad_group_ad.ad.final_urls: varchar
        ad_group_ad.ad_strength: varchar
        loaded_at: timestamp

  - name: google_ads_campaign_report
    description: "Invented. A row a campaign, day, device and network."
    config:
      column_types: &google_ads_campaign_report
        campaign.resource_name: varchar
        campaign.id: bigint
        customer.currency_code: varchar
        segments.date: date
        segments.device: varchar
        segments.ad_network_type: varchar
        metrics.impressions: bigint
        metrics.clicks: bigint
        metrics.cost_micros: bigint
        metrics.conversions: decimal(18, 2)
        metrics.conversions_value: decimal(18, 2)
        loaded_at: timestamp

  - name: google_ads_campaign_report_day2
    description: Invented. Adds 3 January.
    config:
      column_types: *google_ads_campaign_report

  - name: google_ads_campaign_report_day3
    description: "Invented. Adds 4 January and restates 2 January, where invalid clicks are refunded and one row disappears."
    config:
      column_types: *google_ads_campaign_report
