# Invents the raw tables of the attribution and product domains. The same vars always give the same rows.
vars:
  seed: 1
  ad_events: 100000        # from a tenth as many users; one in 200 is delivered twice on top of that
  product_sessions: 10000  # from a third as many users; about 2.6 events each
  campaigns: 40

models:
  +materialized: table
