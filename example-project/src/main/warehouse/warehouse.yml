# Override a var for one run with -Dvar.NAME=VALUE.
vars:
  # Attribution
  lookback_days: 30                  # how far before a conversion its path reaches
  conversion_resets_path: false      # true: a path starts after the user's previous conversion
  half_life_days: 7                  # time decay halves a touch's weight this often
  currency: CNY                      # what the budgets and conversion values are in; it labels the charts
  search_words: video                # what ads_creative_search looks for in campaign names
  # impression_lookback_days: 1      # a shorter reach for impressions; lookback_days if unset

  # Product analytics
  funnel_window_hours: 24            # the ordered funnel must be finished this soon after a page view
  new_user_days: 60                  # a user first seen this soon after sign-up is new

  # Paid media
  restatement_days: 30               # the facts reload this many days on every run
  export: ""                         # _day2 or _day3 reads a later export of the walk-through

  # Ingestion
  kafka_servers: ""                  # such as localhost:9092; turns on the Kafka pipes

  # Set these to read your own tables instead of what the pipes and seeds load.
  # event_schema: raw                # ad events, product events and their look-ups
  # meta_brand_schema: meta_brand    # the first Meta Ads account
  # meta_shop_schema: meta_shop      # the second

models:
  attribution:
    +schema: attribution
    +tags: [attribution]
    +materialized: dynamic
    ods:
      +materialized: view
  product:
    +schema: product
    +tags: [product]
    +materialized: dynamic
    bronze:
      +materialized: view
  paid_media:
    +schema: paid_media
    +tags: [paid_media]
    facts:
      +materialized: incremental
      +incremental_strategy: delete+insert
      +unique_key: report_date
    marts:
      +materialized: table
  business:
    +schema: business
    +tags: [business]
    reports:
      +materialized: table

snapshots:
  +schema: snapshots
  +strategy: check
  +hard_deletes: invalidate
  +tags: [paid_media]

seeds:
  attribution:
    +schema: raw
    +tags: [attribution]
  product:
    +schema: raw
    +tags: [product]
  paid_media:
    +schema: raw
    +tags: [paid_media]
  business:
    +schema: raw
    +tags: [business]
