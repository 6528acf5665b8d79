# Uses every key that the loader declares, each where it is read.
version: 2
name: shop
anchors: []
macros: []
vars: {region: eu}
on-run-start: [select 1]
on-run-end: [{sql: select 1, transaction: false, in_sandbox: false}]
sources:
  - name: raw
    description: Raw tables.
    schema: landed
    loader: pipes
    tags: [raw]
    meta: {team: data}
    config: {enabled: true}
    tables:
      - name: events
        identifier: events_v2
        change_tracking: append_only
        cursor: id
        loaded_at_field: seen
        event_time: seen
        freshness: {warn_after: {count: 1, period: hour}, error_after: {count: 2, period: day}, filter: id > 0}
        indexes: [{columns: [id], type: btree, unique: false}]
        columns: [{name: id, data_type: bigint}]
      - {name: clicks, external_location: lake/*.parquet}
      - {name: orders}
  - {name: far, database: other, tables: [{name: t}]}
pipes:
  - name: files
    into: raw.events
    description: From a bucket.
    tags: [hourly]
    meta: {}
    enabled: true
    refresh_interval: 5m
    on_error: quarantine
    on_change: replace
    on_duplicate: skip
    columns: {id: {from: 1}, a: {value: x}, b: {metadata: loaded_at}, c: {from: ts, epoch: millis}, d: {unit: "%"}}
    files:
      path: s3://bucket/*.csv
      format: csv
      after_load: keep
      min_age: 5s
      header: false
      endpoint: http://localhost:9000
      region: "${var('region')}"
      path_style: true
      profile: default
      access_key_id: id
      secret_access_key: key
      session_token: token
  - name: topic
    into: raw.events
    kafka: {bootstrap_servers: ["localhost:9092"], topic: t, properties: {client.id: x}, start: latest, on_expired: skip, timeout: 1s}
  - name: mirror
    into: raw.orders
    database:
      url: jdbc:postgresql://localhost/shop
      server_id: shop
      user: reader
      password: reader-password
      table: public.events
      key: [id]
      method: cursor
      cursor: seen
      lookback: 5m
      deletes: ignore
streams:
  - {name: added, source: raw.events, mode: append_only, show_initial_rows: true}
  - {name: changed, model: merged}
models:
  - name: merged
    description: Merged rows.
    config:
      materialized: incremental
      incremental_strategy: merge
      unique_key: id
      dedupe_by: id desc
      on_schema_change: append_new_columns
      on_logic_change: warn
      merge_update_columns: [id]
      incremental_predicates: [1 = 1]
      full_refresh: false
      schema: marts
      alias: merged_rows
      renamed_from: old
      properties: {fillfactor: 70}
      pre-hook: select 1
      post_hook: [select 1]
      export: {path: out/merged.csv, format: csv, escape_formulas: false}
      grants: {select: [reader], +insert: writer, update: [], delete: [], truncate: [], references: [], trigger: []}
      persist_docs: {relation: true, columns: true}
      contract: {enforced: true, ordered: true}
    constraints:
      - {type: primary_key, name: pk, columns: [id], warn_unenforced: false, warn_unsupported: false}
      - {type: check, expression: id > 0}
    data_tests:
      - row_count_drop: {max_percent: 5}
      - unique_combination_of_columns: {combination_of_columns: [id], quote_columns: true}
      - {test_name: not_null, name: has_id, column_name: id}
    columns:
      - name: id
        data_type: bigint
        quote: true
        config: {tags: [key]}
        constraints: [{type: foreign_key, to: "ref('batched')", to_columns: [id]}]
        tests:
          - unique
          - accepted_values: {values: [1], quote: false, severity: warn}
          - relationships: {arguments: {to: "ref('batched')", field: id}}
          - accepted_range: {min_value: 0, max_value: 9, inclusive: false}
          - expression_is_true:
              expression: "> 0"
              config: {where: id > 0, error_if: ">1", warn_if: ">0", store_failures: true, store_failures_as: view, limit: 5, fail_calc: count(*)}
    charts:
      - {type: bar, title: Bars, x: id, y: id, low: id, high: id, note: id, warning: id, where: id > 0, order_by: id, limit: 9, front_page: 1}
      - {type: line, title: Lines, x: id, y: id, series: id, aggregate: sum}
      - {type: timeline, title: Lanes, key: id, label: id, from: id, to: id}
  - name: batched
    config: {materialized: incremental, incremental_strategy: microbatch, event_time: seen, batch_size: day, begin: 2024-01-01, lookback: 2}
  - name: excluding
    config: {materialized: incremental, unique_key: id, merge_exclude_columns: [id], pre_hook: [], post-hook: []}
  - name: kept
    config: {materialized: dynamic, refresh_key: id, refresh_mode: auto}
seeds:
  +column_types: {id: bigint}
  +delimiter: ";"
  +encoding: UTF-8
  +skip_rows: 1
  +date_format: dd/MM/yyyy
  +decimal_separator: ","
  +null_values: [NA]
  +skip_footer: true
  prices: {skip_blank_rows: false}
snapshots:
  - name: history
    config:
      unique_key: [id]
      strategy: check
      check_cols: all
      updated_at: seen
      hard_deletes: invalidate
      invalidate_hard_deletes: true
      dbt_valid_to_current: date '9999-12-31'
      snapshot_meta_column_names: {dbt_valid_from: since, dbt_valid_to: until, dbt_scd_id: version, dbt_updated_at: changed, dbt_is_deleted: gone}
      target_schema: history
      max_deleted_percent: 10
      time_zone: Asia/Shanghai
unit_tests:
  - name: passes_on
    model: kept
    given: [{input: "ref('merged')", rows: [{id: 1}]}]
    expect: {format: csv, rows: "id\n1"}
    overrides: {macros: {is_incremental: false}, vars: {region: us}, env_vars: {A: b}, as_of: "2024-01-01"}
    config: {enabled: true}
exposures:
  - {name: review, label: Review, type: dashboard, maturity: high, url: "http://localhost/", owner: {name: Finance, email: [finance@example.com]}, depends_on: ["ref('kept')"]}
