selectors:
  - name: carrier_report
    definition:
      union:
        - {method: fqn, value: by_carrier, parents: true}
        - exclude:
            - {method: resource_type, value: test}
            - {method: resource_type, value: seed}
