sources:
  - name: landing
    schema: "{{ target.schema }}_landing"
    tables:
      - name: scans
        identifier: parcels
        columns:
          - name: carrier
            data_tests:
              - accepted_values:
                  arguments: {values: [Post, Swift]}
                  config: {where: "day < 3"}
metrics: []
