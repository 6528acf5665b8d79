sources:
  - name: raw
    tables:
      - name: orders
      - name: clicks
        change_tracking: append_only
        cursor: id
        event_time: seen
      - name: events
        change_tracking: append_only
        columns: [{name: user_id, data_type: varchar}, {name: amount, data_type: 'decimal(10,2)'}]
streams:
  - {name: order_changes, source: raw.orders, show_initial_rows: true}
  - {name: new_clicks, source: raw.clicks, mode: append_only, show_initial_rows: true}
