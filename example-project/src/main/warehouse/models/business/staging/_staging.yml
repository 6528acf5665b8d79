sources:
  - name: shop
    description: The shop's own order system, which owes nothing to any ad platform.
    schema: "${target.schema}_raw"
    tables:
      - name: shop_orders

models:
  - name: business__order_stg
    description: A row an order, with the platform and campaign from its link's tags.
    columns:
      - {name: order_id, data_tests: [unique, not_null]}
      - {name: order_date, description: The day of the order in the business's time zone.}
      - name: order_status
        data_tests:
          - accepted_values: {values: [completed, refunded]}
