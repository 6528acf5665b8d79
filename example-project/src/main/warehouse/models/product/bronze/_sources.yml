sources:
  - name: product
    description: The shop's own tracking. Pipes and seeds fill these tables unless `event_schema` names others.
    schema: "${var('event_schema', target.schema + '_raw')}"
    tables:
      - name: product_events
        description: What users did, with JSON properties. Events have no id.
        change_tracking: ${event_tracking()}
        indexes: [{columns: [user_id], type: bloom}]
        loaded_at_field: ingest_time
        freshness:
          warn_after: {count: 6, period: hour}
          error_after: {count: 2, period: day}
        columns:
          - {name: user_id, data_type: varchar, description: Who acted.}
          - {name: session_id, data_type: varchar, description: The session. Two users may share an id.}
          - {name: event_name, data_type: varchar, description: What the user did.}
          - {name: event_time, data_type: timestamp, description: "When, in UTC."}
          - {name: page_url, data_type: varchar, description: The page.}
          - {name: properties, data_type: varchar, description: "A JSON object, whose fields depend on the event."}
          - {name: ingest_time, data_type: timestamp, description: "When it reached the warehouse, in UTC."}
      - name: product_users
        description: Registered users. An event's user may be missing here.
      - name: ab_assignments
        description: A row each time a user is put in a variant, in no particular order.
