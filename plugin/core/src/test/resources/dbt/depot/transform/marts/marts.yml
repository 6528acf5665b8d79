models:
  - name: fct_deliveries
    description: "{{ doc('deliveries') }}"
    config:
      meta: {owner: logistics}
    columns:
      - name: id
        data_tests:
          - unique
          - not_null
          - relationships:
              arguments: {to: "source('landing', 'scans')", field: id}
      - name: weight
        data_tests:
          - scales.at_most:
              arguments: {most: "{{ var('limit', 10) }}"}
              config: {store_failures: true}

unit_tests:
  - name: counts_each_carrier
    model: by_carrier
    overrides:
      macros: {scales.values_of: [Kite]}
    given:
      - {input: "ref('fct_deliveries')", format: csv, fixture: two_parcels}
    expect:
      rows: [{kite: 1, parcels: 2}]
