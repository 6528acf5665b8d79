seeds:
  - name: currency_rates
    description: "Invented. US dollars a unit, from a day until the next row of that currency. It is a look-up, read with ref()."
    config:
      column_types:
        currency: varchar
        valid_from: date
        usd_rate: decimal(12, 6)
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [currency, valid_from]}

  - name: shop_orders
    description: "Invented. The shop's own orders, tagged by the link that brought the buyer."
    config:
      column_types:
        order_id: varchar
        customer_id: varchar
        ordered_at: timestamp with time zone
        status: varchar
        amount: decimal(18, 2)
        currency: varchar
        utm_source: varchar
        utm_id: varchar
