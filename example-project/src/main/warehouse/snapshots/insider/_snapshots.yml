snapshots:
  - name: insider__campaign_snapshot
    description: The history of Insider campaigns. The end date is the last event's, so each active day adds a version.
