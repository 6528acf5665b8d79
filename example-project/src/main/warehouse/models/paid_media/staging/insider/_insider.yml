sources:
  - name: insider
    description: Insider's email and push events. There is no campaign table and no spend.
    schema: "${target.schema}_raw"
    tables:
      - {name: events, identifier: insider_events}

models:
  - name: insider__event_stg
    description: A row a delivery, open, click or purchase.
    columns:
      - {name: event_id, data_tests: [unique, not_null]}
      - {name: event_time, data_tests: [not_null]}

  - name: insider__campaign_stg
    description: A row a campaign, derived from its events.
    columns:
      - {name: campaign_id, data_tests: [unique, not_null]}
