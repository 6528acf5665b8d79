sources:
  - name: ads
    description: Ad events and their look-ups. The seeds fill these tables unless `event_schema` names others.
    schema: "${var('event_schema', target.schema + '_raw')}"
    tables:
      - name: bronze_ad_events
        description: Impressions, clicks and conversions, delivered at least once.
      - name: bronze_campaign_meta
        description: A row a creative. The campaign's whole budget is repeated on each.
      - name: ad_identity_map
        description: The person behind an id that a channel uses. May be empty.
      - name: ad_conversion_values
        description: What a conversion was worth, in the budgets' currency. May lack a conversion.
