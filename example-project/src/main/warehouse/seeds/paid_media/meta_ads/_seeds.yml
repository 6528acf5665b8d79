seeds:
  - name: meta_brand_campaigns
    description: Invented. Campaigns of the brand account.
    config:
      schema: raw_meta_brand
      alias: campaigns
      column_types: &meta_brand_campaigns
        id: varchar
        account_id: varchar
        name: varchar
        objective: varchar
        status: varchar
        effective_status: varchar
        daily_budget: bigint
        budget_remaining: bigint
        start_time: timestamp
        stop_time: timestamp
        loaded_at: timestamp

  - name: meta_brand_campaigns_day2
    description: Invented. Only the unchecked budget_remaining moves.
    config:
      schema: raw_meta_brand
      alias: campaigns_day2
      column_types: *meta_brand_campaigns

  - name: meta_brand_campaigns_day3
    description: Invented. Only the unchecked budget_remaining moves.
    config:
      schema: raw_meta_brand
      alias: campaigns_day3
      column_types: *meta_brand_campaigns

  - name: meta_shop_campaigns
    description: Invented. Campaigns of the shop account.
    config:
      schema: raw_meta_shop
      alias: campaigns
      column_types:
        id: varchar
        account_id: varchar
        name: varchar
        objective: varchar
        status: varchar
        effective_status: varchar
        daily_budget: bigint
        budget_remaining: bigint
        start_time: timestamp
        stop_time: timestamp
        loaded_at: timestamp

  - name: meta_brand_ad_sets
    description: Invented. Ad sets of the brand account.
    config:
      schema: raw_meta_brand
      alias: ad_sets
      column_types:
        id: varchar
        account_id: varchar
        campaign_id: varchar
        name: varchar
        status: varchar
        optimization_goal: varchar
        billing_event: varchar
        bid_amount: bigint
        loaded_at: timestamp

  - name: meta_shop_ad_sets
    description: Invented. Ad sets of the shop account.
    config:
      schema: raw_meta_shop
      alias: ad_sets
      column_types:
        id: varchar
        account_id: varchar
        campaign_id: varchar
        name: varchar
        status: varchar
        optimization_goal: varchar
        billing_event: varchar
        bid_amount: bigint
        loaded_at: timestamp

  - name: meta_brand_ads
    description: Invented. Ads of the brand account.
    config:
      schema: raw_meta_brand
      alias: ads
      column_types:
        id: varchar
        account_id: varchar
        adset_id: varchar
        name: varchar
        status: varchar
        creative_id: varchar
        loaded_at: timestamp

  - name: meta_shop_ads
    description: Invented. Ads of the shop account.
    config:
      schema: raw_meta_shop
      alias: ads
      column_types:
        id: varchar
        account_id: varchar
        adset_id: varchar
        name: varchar
        status: varchar
        creative_id: varchar
        loaded_at: timestamp

  - name: meta_brand_insights
    description: Invented. Delivery by ad and day of the brand account.
    config:
      schema: raw_meta_brand
      alias: insights
      column_types:
        account_id: varchar
        campaign_id: varchar
        ad_id: varchar
        date_start: date
        account_currency: varchar
        impressions: bigint
        clicks: bigint
        spend: decimal(18, 2)
        loaded_at: timestamp

  - name: meta_shop_insights
    description: Invented. Delivery by ad and day of the shop account.
    config:
      schema: raw_meta_shop
      alias: insights
      column_types:
        account_id: varchar
        campaign_id: varchar
        ad_id: varchar
        date_start: date
        account_currency: varchar
        impressions: bigint
        clicks: bigint
        spend: decimal(18, 2)
        loaded_at: timestamp

  - name: meta_brand_actions
    description: "Invented. Actions by ad, day and type of the brand account."
    config:
      schema: raw_meta_brand
      alias: actions
      column_types:
        account_id: varchar
        ad_id: varchar
        date_start: date
        action_type: varchar
        action_count: decimal(18, 2)
        action_value: decimal(18, 2)
        loaded_at: timestamp

  - name: meta_shop_actions
    description: "Invented. Actions by ad, day and type of the shop account."
    config:
      schema: raw_meta_shop
      alias: actions
      column_types:
        account_id: varchar
        ad_id: varchar
        date_start: date
        action_type: varchar
        action_count: decimal(18, 2)
        action_value: decimal(18, 2)
        loaded_at: timestamp
