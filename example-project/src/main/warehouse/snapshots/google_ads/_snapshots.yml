snapshots:
  - name: google_ads__campaign_snapshot
    description: The history of Google Ads campaigns. Every setting is checked; the load time is not.

  - name: google_ads__ad_group_snapshot
    description: The history of Google Ads ad groups.

  - name: google_ads__ad_snapshot
    description: The history of Google Ads ads. Google recomputes `ad_strength` by itself, so it is not checked.
