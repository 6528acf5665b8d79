sources:
  - name: raw
    tables:
      - {name: shops}
      - {name: sales, change_tracking: append_only, cursor: id}
      - {name: prices}
      - name: visits
        change_tracking: append_only
        columns: [{name: shop, data_type: integer}, {name: people, data_type: integer}]
streams:
  - {name: new_sales, source: raw.sales, mode: append_only, show_initial_rows: true}
on-run-start:
  - "<#if target.engine == 'duckdb'>create or replace macro taxed(x) as x * 2<#else>create or replace function taxed(x integer) returns integer language sql return x * 2</#if>"
