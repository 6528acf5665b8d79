snapshots:
  - name: tiktok_ads__campaign_snapshot
    description: The history of TikTok campaigns.

  - name: tiktok_ads__ad_group_snapshot
    description: The history of TikTok ad groups.

  - name: tiktok_ads__ad_snapshot
    description: The history of TikTok ads.
