snapshots:
  - name: google_ads__budget_snapshot
    description: The history of Google Ads budgets.
