sources:
  - name: ads
    description: Ad events and their look-ups. Pipes and seeds fill these tables unless `event_schema` names others.
    schema: "${var('event_schema', target.schema + '_raw')}"
    tables:
      - name: bronze_ad_events
        description: Impressions, clicks and conversions, delivered at least once.
        change_tracking: ${event_tracking()}
        indexes: [{columns: [user_id], type: bloom}]
        loaded_at_field: ingest_time
        freshness:
          warn_after: {count: 6, period: hour}
          error_after: {count: 2, period: day}
        columns:
          - {name: event_id, data_type: varchar, description: The same in each delivery of an event.}
          - {name: user_id, data_type: varchar, description: The id that the channel uses.}
          - {name: channel, data_type: varchar, description: Where the ad ran.}
          - {name: event_type, data_type: varchar, description: "`impression`, `click` or `conversion`."}
          - {name: event_time, data_type: timestamp, description: "When it happened, in UTC."}
          - {name: campaign_id, data_type: varchar, description: The ad's campaign.}
          - {name: creative_id, data_type: varchar, description: The creative shown.}
          - {name: platform, data_type: varchar, description: Web or app.}
          - {name: region, data_type: varchar, description: Where the user was.}
          - {name: ingest_time, data_type: timestamp, description: "When it reached the warehouse, in UTC."}
      - name: bronze_campaign_meta
        description: A row a creative. The campaign's whole budget is repeated on each.
      - name: ad_identity_map
        description: The person behind an id that a channel uses. May be empty.
      - name: ad_conversion_values
        description: What a conversion was worth, in the budgets' currency. May lack a conversion.
