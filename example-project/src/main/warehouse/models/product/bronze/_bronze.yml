models:
  - name: bronze_product_events
    description: Product events as tracked. Gaps are warned about and kept.
    columns:
      - name: user_id
        data_tests:
          - not_null: {config: {severity: warn}}
          - relationships: {to: "ref('bronze_product_users')", field: user_id, config: {severity: warn}}
      - name: event_time
        data_tests:
          - not_null: {config: {severity: warn}}

  - name: bronze_product_users
    description: A row a registered user.
    columns:
      - name: user_id
        data_tests: [unique, not_null]

  - name: bronze_ab_assignments
    description: Every assignment, superseded ones included.
    data_tests:
      - expression_is_true:
          expression: user_id is not null and experiment_id is not null and variant is not null and assigned_at is not null
          config: {severity: warn}

streams:
  - name: new_assignments
    description: Assignments that a model has not read yet. Its first read gets all that there are.
    model: bronze_ab_assignments
    mode: append_only
    show_initial_rows: true
