unit_tests:
  - name: the_ordered_funnel_tries_every_page_view
    description: Ann's first page view is too old, but her second is not. Bob's steps share an instant.
    model: silver_user_funnel
    overrides:
      vars: {funnel_window_hours: 24}
    given:
      - input: ref('silver_user_sessions')
        format: csv
        rows: |
          user_id,funnel_step,event_time
          ann,1,2026-05-01 10:00:00
          ann,1,2026-05-03 10:00:00
          ann,2,2026-05-03 11:00:00
          ann,3,2026-05-04 10:00:00
          ann,4,2026-05-04 10:00:01
          bob,1,2026-05-01 10:00:00
          bob,2,2026-05-01 10:00:00
    expect:
      rows:
        - {user_id: ann, steps_in_order: 3}
        - {user_id: bob, steps_in_order: 1}

  - name: a_late_assignment_replaces_only_an_older_one
    model: ab_wide_table
    overrides:
      macros: {is_incremental: true}
    given:
      - input: this
        format: csv
        rows: |
          user_id,experiment_id,variant,assigned_at
          ann,checkout,control,2026-05-02 00:00:00
          bob,checkout,control,2026-05-02 00:00:00
      - input: stream('new_assignments')
        format: csv
        rows: |
          user_id,experiment_id,variant,assigned_at
          ann,checkout,treatment,2026-05-01 00:00:00
          bob,checkout,treatment,2026-05-03 00:00:00
    expect:
      rows: [{user_id: bob, variant: treatment}]
