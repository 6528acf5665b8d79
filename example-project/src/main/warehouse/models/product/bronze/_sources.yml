sources:
  - name: product
    description: The shop's own tracking. The seeds fill these tables unless `event_schema` names others.
    schema: "${var('event_schema', target.schema + '_raw')}"
    tables:
      - name: product_events
        description: What users did, with JSON properties. Events have no id.
      - name: product_users
        description: Registered users. An event's user may be missing here.
      - name: ab_assignments
        description: A row each time a user is put in a variant, in no particular order.
