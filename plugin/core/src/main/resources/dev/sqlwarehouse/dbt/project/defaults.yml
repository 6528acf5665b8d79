# The fields that dbt's manifest gives each type of thing, with the values that they have where a project says nothing.
anchors:
  - &docs {show: true, node_color: null}
  - &placed_config
    {enabled: true, alias: null, schema: null, database: null, tags: [], meta: {}, group: null, static_analysis: null}
  - &built_config
    <<: *placed_config
    materialized: view
    incremental_strategy: null
    batch_size: null
    lookback: 1
    begin: null
    persist_docs: {}
    post-hook: []
    pre-hook: []
    quoting: {}
    column_types: {}
    full_refresh: null
    unique_key: null
    on_schema_change: ignore
    on_configuration_change: apply
    grants: {}
    packages: []
    docs: *docs
    contract: {enforced: false, alias_types: true}
    event_time: null
    concurrent_batches: null
  - &declared {description: '', unrendered_config: {}, created_at: 0}
  - &parsed
    <<: *declared
    tags: []
    columns: {}
    meta: {}
    group: null
    docs: *docs
    patch_path: null
    build_path: null
    relation_name: null
    raw_code: ''
    doc_blocks: []
    checksum: {name: none, checksum: ''}
  - &reading {refs: [], sources: [], metrics: [], depends_on: {macros: [], nodes: []}}
  - &compiled
    <<: [*parsed, *reading]
    language: sql
    functions: []
    compiled_path: null
    contract: {enforced: false, alias_types: true, checksum: null}
  - &age {count: null, period: null}
  - &freshness {warn_after: *age, error_after: *age, filter: null}
  - &semantic_config {enabled: true, group: null, meta: {}}

model:
  <<: *compiled
  config:
    <<: *built_config
    access: protected
    freshness: null
    on_error: null
    latest_version_pointer: {enabled: null, alias: null}
  access: protected
  constraints: []
  version: null
  latest_version: null
  deprecation_date: null
  primary_key: []
  time_spine: null
seed:
  <<: *parsed
  config: {<<: *built_config, materialized: seed, delimiter: ',', quote_columns: null}
  depends_on: {macros: []}
snapshot:
  <<: *compiled
  config:
    <<: *built_config
    materialized: snapshot
    strategy: null
    target_schema: null
    target_database: null
    updated_at: null
    check_cols: null
    dbt_valid_to_current: null
    snapshot_meta_column_names:
      {dbt_valid_to: null, dbt_valid_from: null, dbt_scd_id: null, dbt_updated_at: null, dbt_is_deleted: null}
test:
  <<: *compiled
  config:
    <<: *placed_config
    schema: dbt_test__audit
    materialized: test
    severity: ERROR
    store_failures: null
    store_failures_as: null
    sql_header: null
    where: null
    limit: null
    fail_calc: count(*)
    warn_if: '!= 0'
    error_if: '!= 0'
function:
  <<: *compiled
  config: {<<: *built_config, materialized: function, type: scalar, volatility: null}
  arguments: []
  returns: {data_type: ''}
operation: {<<: *compiled, config: *built_config, index: null}
analysis: {<<: *compiled, config: *built_config}
source:
  <<: *declared
  source_description: ''
  loader: ''
  quoting: {database: null, schema: null, identifier: null, column: null}
  loaded_at_field: null
  loaded_at_query: null
  freshness: *freshness
  external: null
  columns: {}
  meta: {}
  source_meta: {}
  tags: []
  patch_path: null
  doc_blocks: []
  config:
    {enabled: true, event_time: null, freshness: *freshness, loaded_at_field: null, loaded_at_query: null, meta: {}, tags: []}
exposure:
  <<: [*declared, *reading]
  type: null
  owner: {email: null, name: null}
  label: null
  maturity: null
  url: null
  meta: {}
  tags: []
  config: {enabled: true, tags: [], meta: {}}
unit_test:
  description: ''
  model: null
  given: []
  expect: {}
  overrides: null
  depends_on: {macros: [], nodes: []}
  config: {enabled: true, tags: [], meta: {}}
metric:
  <<: [*declared, *reading]
  label: ''
  type: simple
  type_params:
    {measure: null, input_measures: [], numerator: null, denominator: null, expr: null, window: null, grain_to_date: null, metrics: []}
  filter: null
  metadata: null
  time_granularity: null
  group: null
  meta: {}
  tags: []
  config: *semantic_config
semantic_model:
  <<: *declared
  model: null
  node_relation: null
  label: null
  defaults: null
  entities: []
  measures: []
  dimensions: []
  primary_entity: null
  refs: []
  depends_on: {macros: [], nodes: []}
  group: null
  config: *semantic_config
saved_query:
  <<: *declared
  label: null
  query_params: {metrics: [], group_by: [], where: null}
  exports: []
  refs: []
  depends_on: {macros: [], nodes: []}
  group: null
  tags: []
  config: *semantic_config
group: {description: null, owner: {email: null, name: null}, config: {meta: {}}}
macro: {description: '', meta: {}, docs: *docs, patch_path: null, arguments: [], created_at: 0, depends_on: {macros: []}}
doc: {}

column:
  name: null
  description: ''
  meta: {}
  data_type: null
  constraints: []
  quote: null
  config: {meta: {}, tags: []}
  tags: []
  granularity: null
  doc_blocks: []
constraint: {type: null, name: null, expression: null, warn_unenforced: true, warn_unsupported: true, to: null, to_columns: []}
hook: {sql: null, transaction: true, index: null}
