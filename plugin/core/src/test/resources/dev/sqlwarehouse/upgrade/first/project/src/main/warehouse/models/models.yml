models:
  - name: regions
    description: Orders by region.
    config:
      contract: {enforced: true}
      persist_docs: {relation: true, columns: true}
      pre_hook: "select count(*) from ${ref('countries')}"
    data_tests:
      - row_count_drop: {max_percent: 40}
    columns:
      - {name: region, data_type: varchar, description: Where it was sent., data_tests: [unique]}
      - {name: orders, data_type: bigint}
  - name: merged
    columns:
      - name: country
        data_tests:
          - relationships: {to: "ref('countries')", field: country}
          - not_null: {where: "id > 0", store_failures: true}
unit_tests:
  - name: counts_orders
    model: regions
    given:
      - {input: "ref('orders')", rows: [{id: 1, country: DE}]}
      - {input: "ref('countries')", rows: [{country: DE, region: eu}]}
    expect: {rows: [{region: eu, orders: 1}]}
