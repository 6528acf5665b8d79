sources:
  - name: shop
    description: The raw tables. The seeds fill them with invented rows until you name your own here.
    schema: "${target.schema}_raw"
    tables:
      - {name: customers, identifier: raw_customers}
      - {name: orders, identifier: raw_orders}

models:
  - name: stg_customers
    description: A row a customer, as it is now.
    columns:
      - name: customer_id
        data_tests: [unique, not_null]

  - name: stg_orders
    description: A row an order, as it is now.
    columns:
      - name: customer_id
        data_tests:
          - relationships: {to: "ref('stg_customers')", field: customer_id}
      - name: status
        data_tests:
          - accepted_values: {values: [placed, shipped, returned]}
