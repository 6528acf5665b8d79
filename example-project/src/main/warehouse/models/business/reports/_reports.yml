models:
  - name: business__campaign_daily_rpt
    description: >
      Spend, revenue, margin and ROI for each campaign and day, under the name and status that held at the end of
      that day. This is where the snapshots and the performance facts meet.
    charts:
      - {title: Daily spend in USD, type: line, x: report_date, y: spend_usd, series: platform_source, aggregate: sum}
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [platform_source, campaign_id, report_date]}
    columns:
      - {name: report_date, description: The day as the platform reports it.}
      - {name: platform_source, description: The platform.}
      - {name: campaign_id, description: "The platform's id, as text."}
      - name: campaign_key
        description: The campaign in `paid_media__campaigns_dim`. NULL, with the spend kept, if no snapshot ever saw it.
        data_tests:
          - not_null: {config: {severity: warn}}
          - relationships: {to: "ref('paid_media__campaigns_dim')", field: campaign_key}
      - {name: campaign_name, description: The platform's name for it that day.}
      - {name: normalized_campaign_name, description: The shared name for that name.}
      - {name: campaign_status, description: "The status that day, or `DELETED` if the campaign was gone by its end."}
      - {name: impressions, description: "Ads shown, or messages delivered."}
      - {name: clicks, description: Clicks.}
      - {name: conversions, description: Conversions that the platform claims.}
      - {name: spend_usd, description: Spend in US dollars., data_tests: [not_null]}
      - {name: revenue_usd, description: Revenue that the platform claims. Two platforms can claim one sale.}
      - {name: margin_usd, description: Revenue less spend.}
      - {name: roi_pct, description: Margin per 100 of spend; NULL with no spend.}

  - name: business__last_30_days_rpt
    description: >
      Each platform's totals over today and the 29 days before it, in the business's time zone. The sample data is
      from January 2024, so the table is empty unless `-DasOf` dates the run then.
    columns:
      - {name: platform_source, description: The platform., data_tests: [unique]}
      - {name: clicks, description: Clicks.}
      - {name: spend_usd, description: Spend in US dollars.}
      - {name: revenue_usd, description: "Revenue that the platform claims, in US dollars."}
      - {name: first_day, description: The first day in the window that the platform has reported.}
      - {name: last_day, description: The last one.}

  - name: business__campaign_performance_rpt
    description: >
      Outcomes only: the shop's own orders by day and tagged campaign. No paid-media staging model is upstream, so it
      holds no spend, and it builds when an ad platform's export is late or broken.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [order_date, platform_source, campaign_id]}
      - expression_is_true: {expression: unpriced_orders = 0}
    columns:
      - {name: order_date, description: The order's day in the business's time zone.}
      - {name: platform_source, description: The link's `utm_source`; NULL for untagged orders.}
      - {name: campaign_id, description: The link's `utm_id`.}
      - {name: orders, description: Orders placed.}
      - {name: refunded_orders, description: Those since refunded.}
      - {name: customers, description: Distinct buyers.}
      - {name: net_revenue_usd, description: "The value of the orders not refunded, in US dollars."}
      - {name: unpriced_orders, description: "Orders with no amount or no rate, which fail the build."}

  - name: business__budget_history_rpt
    description: A row a version of a Google Ads budget, in its account's currency.
    charts:
      - title: Budget history
        description: Each bar is a version of a Google Ads budget. The current ones are blue.
        type: timeline
        key: [latest_name, budget_id]
        label: [amount, currency, budget_period]
        from: valid_from
        to: valid_to
        front_page: 6
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [budget_id, valid_from]}
    columns:
      - {name: budget_id, description: Google's id of the budget.}
      - {name: budget_name, description: Its name in this version.}
      - {name: latest_name, description: "Its name in its latest version, under which a renamed budget's history stays together."}
      - {name: amount, description: What may be spent in a `budget_period`.}
      - {name: currency, description: "The account's currency, or `unknown currency` until it has reported a day."}
      - {name: budget_period, description: "Such as `DAILY`."}
      - {name: valid_from, description: When this version was first seen.}
      - {name: valid_to, description: When it was replaced or removed; NULL while it holds.}

exposures:
  - name: weekly_marketing_review
    label: Weekly marketing review
    type: dashboard
    description: Spend beside the shop's own orders, by campaign.
    owner: {name: Marketing analytics}
    depends_on:
      - ref('business__campaign_daily_rpt')
      - ref('business__campaign_performance_rpt')
