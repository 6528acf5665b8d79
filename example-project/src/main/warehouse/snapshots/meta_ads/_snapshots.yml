snapshots:
  - name: meta_ads__campaign_snapshot
    description: The history of Meta campaigns. The remaining budget moves all day, so it is not checked.

  - name: meta_ads__ad_set_snapshot
    description: The history of Meta ad sets.

  - name: meta_ads__ad_snapshot
    description: The history of Meta ads.
