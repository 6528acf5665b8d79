models:
  - name: orders
    description: A row an order, kept up to date incrementally.
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: is_large
        description: Whether the amount reached `large_order_amount` when the row was written.
