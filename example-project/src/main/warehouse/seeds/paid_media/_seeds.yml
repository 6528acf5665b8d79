seeds:
  - name: campaign_normalization_long
    description: "Invented. The shared name for each name that a platform uses. It is a look-up, read with ref()."
    config:
      column_types:
        platform_source: varchar
        campaign_name: varchar
        normalized_name: varchar
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [platform_source, campaign_name]}
