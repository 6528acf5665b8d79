snapshots:
  - name: carrier_history
    relation: ref('stg_parcels')
    config: {schema: history, unique_key: id, strategy: check, check_cols: [carrier], hard_deletes: invalidate}
