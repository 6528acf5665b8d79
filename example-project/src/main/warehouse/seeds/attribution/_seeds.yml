seeds:
  - name: bronze_campaign_meta
    description: The sample data of Singdata's Lakehouse guides. Campaigns and creatives.
    config:
      column_types:
        campaign_id: varchar
        campaign_name: varchar
        channel: varchar
        budget: decimal(18, 2)
        start_date: date
        end_date: date
        creative_id: varchar
        creative_type: varchar

  - name: ad_identity_map
    description: Empty. Add a row for each id that belongs to a known person.
    config:
      column_types:
        user_id: varchar
        person_id: varchar

  - name: ad_conversion_values
    description: Invented. Conversion e018 has no value on purpose.
    config:
      column_types:
        event_id: varchar
        revenue: decimal(18, 2)
