seeds:
  - name: insider_events
    description: Invented. Message events. Insider exports no campaign table and no spend.
    config:
      column_types:
        event_id: varchar
        partner_name: varchar
        campaign_id: bigint
        campaign_name: varchar
        channel: varchar
        event_name: varchar
        event_time: timestamp
        revenue: decimal(18, 2)
        currency: varchar
        loaded_at: timestamp
