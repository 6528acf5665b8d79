name: depot
version: "1.0"
profile: depot
model-paths: [transform]
flags: {send_anonymous_usage_stats: false}

vars:
  day: 1
  parcels: "{{ ref('stg_parcels') }}"
  scales:
    unit: kg

dispatch:
  - macro_namespace: scales
    search_order: [depot, scales]

on-run-start:
  - create schema if not exists {{ target.schema }}_ops
  - create table if not exists {{ target.schema }}_ops.built (day integer, name varchar, status varchar)
on-run-end:
  - "{{ record(results) }}"

seeds:
  depot:
    +schema: landing
    parcels:
      +column_types: {postcode: varchar(5)}

models:
  depot:
    +tags: [depot]
    marts:
      +materialized: "{{ env_var('MARTS_AS', 'table') }}"
      +schema: marts
  scales:
    +materialized: table
