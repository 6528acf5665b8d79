seeds:
  - name: rtb_house_campaigns
    description: "Invented. Campaigns, which have hashes for ids and no lower tier."
    config:
      column_types:
        advertiser_hash: varchar
        hash: varchar
        name: varchar
        status: varchar
        rate_card_id: varchar
        updated_at: timestamp
        loaded_at: timestamp

  - name: rtb_house_stats
    description: Invented. A row a campaign and day.
    config:
      column_types:
        stats_day: date
        advertiser_hash: varchar
        campaign_hash: varchar
        currency: varchar
        imps_count: bigint
        clicks_count: bigint
        campaign_cost: decimal(18, 2)
        conversions_count: decimal(18, 2)
        conversions_value: decimal(18, 2)
        loaded_at: timestamp
