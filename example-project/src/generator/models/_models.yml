models:
  - {name: bronze_ad_events, description: Invented ad events over 60 days.}
  - {name: bronze_campaign_meta, description: "Invented campaigns, with three creatives each."}
  - {name: ad_identity_map, description: Invented ids that belong to one person.}
  - {name: ad_conversion_values, description: Invented values of most conversions.}
  - {name: product_users, description: Invented users who signed up in the 180 days before the first event.}
  - {name: ab_assignments, description: An invented experiment that splits the users evenly.}
  - {name: product_events, description: Invented sessions over 30 days that go some way down the funnel.}
