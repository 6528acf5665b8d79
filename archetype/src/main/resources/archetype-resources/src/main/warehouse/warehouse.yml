vars:
  large_order_amount: 100  # override for one run with -Dvar.large_order_amount=50

models:
  staging:
    +materialized: view
  marts:
    +materialized: table

seeds:
  +schema: raw  # builds in analytics_raw
