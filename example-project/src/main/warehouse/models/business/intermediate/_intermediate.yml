models:
  - name: business__currency_rates_int
    description: Each rate with the days on which it holds, from `valid_from` up to but not including `valid_before`.
    columns:
      - {name: usd_rate, data_tests: [not_null]}
