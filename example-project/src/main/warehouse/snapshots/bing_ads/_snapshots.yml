snapshots:
  - name: bing_ads__campaign_snapshot
    description: The history of Bing campaigns, and the only record of deleted ones.

  - name: bing_ads__ad_group_snapshot
    description: The history of Bing ad groups.

  - name: bing_ads__ad_snapshot
    description: The history of Bing ads.
