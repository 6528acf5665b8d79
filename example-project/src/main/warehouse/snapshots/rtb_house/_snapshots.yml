snapshots:
  - name: rtb_house__campaign_snapshot
    description: The history of RTB House campaigns.
