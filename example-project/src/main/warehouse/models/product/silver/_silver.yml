models:
  - name: silver_user_sessions
    description: A row an event, with its user, its neighbours in the session and the useful JSON properties.
    config:
      indexes: [{columns: [user_id], type: bloom}]
    data_tests:
      - &keeps_its_rows {row_count_drop: {max_percent: 10}}
      - unique_combination_of_columns: {combination_of_columns: [user_id, session_id, event_seq]}
    columns:
      - {name: user_id, description: Who acted.}
      - {name: session_id, description: The session. Two users may share an id.}
      - {name: event_name, description: What the user did.}
      - {name: funnel_step, description: "The event's step, 1 to 5; NULL outside the funnel."}
      - {name: event_time, description: "When, in UTC."}
      - {name: event_date, description: The day of `event_time`.}
      - {name: event_seq, description: "The event's place in the user's session, from 1."}
      - {name: prev_event, description: The event before it in that session.}
      - {name: next_event, description: The event after it in that session.}
      - {name: page_url, description: The page.}
      - {name: country, description: The user's country; NULL for an unregistered user.}
      - {name: platform, description: The platform that the user signed up on.}
      - {name: signup_date, description: The day of sign-up.}
      - {name: days_since_signup, description: Calendar days from sign-up to the event.}
      - {name: referrer, description: Where a page view came from.}
      - {name: product_id, description: The product viewed or added.}
      - {name: category, description: The viewed product's category.}
      - {name: order_id, description: A purchase's order.}
      - {name: currency, description: A checkout's currency.}
      - {name: price, description: The price of what was added to the cart; NULL unless a number.}
      - {name: cart_value, description: The cart's value at checkout; NULL unless a number.}
      - {name: amount, description: A purchase's amount; NULL unless a number.}

  - name: silver_user_funnel
    description: A row a user, with the steps taken in any order and how far the user got in order.
    data_tests:
      - *keeps_its_rows
    columns:
      - name: user_id
        description: A user with any event.
        data_tests: [unique, not_null]
      - {name: platform, description: "The sign-up platform, or `unknown`."}
      - name: user_type
        description: "`new` if first seen at most `new_user_days` after sign-up, else `returning`; `unknown` with no sign-up."
        data_tests:
          - accepted_values: {values: [new, returning, unknown]}
      - {name: did_page_view, description: Ever viewed a page.}
      - {name: did_product_view, description: Ever viewed a product.}
      - {name: did_add_to_cart, description: Ever added to the cart.}
      - {name: did_checkout, description: Ever checked out.}
      - {name: did_purchase, description: Ever purchased.}
      - name: steps_in_order
        description: The most steps taken in order within `funnel_window_hours` of a page view.
        data_tests:
          - accepted_range: {min_value: 0, max_value: 5}
      - {name: conversion_started_at, description: The latest page view that starts the user's first completed funnel.}
      - {name: converted_at, description: The purchase that completes it.}

  - name: ab_wide_table
    description: The latest assignment of each user in each experiment. Of two at one instant, the first variant by name wins.
    data_tests:
      - *keeps_its_rows
      - unique_combination_of_columns: {combination_of_columns: [user_id, experiment_id]}
    columns:
      - {name: user_id, description: The assigned user., data_tests: [not_null]}
      - {name: experiment_id, description: The experiment., data_tests: [not_null]}
      - {name: variant, description: "`control`, or a variant to compare with it."}
      - {name: assigned_at, description: Only events at or after this instant count.}

  - name: silver_ab_outcomes
    description: A row a user and experiment, with what the user did at or after the latest assignment.
    data_tests:
      - *keeps_its_rows
      - unique_combination_of_columns: {combination_of_columns: [user_id, experiment_id]}
    columns:
      - {name: user_id, description: The assigned user.}
      - {name: experiment_id, description: The experiment.}
      - {name: variant, description: The latest variant.}
      - {name: added_to_cart, description: Added to the cart since the assignment.}
      - {name: purchased, description: Purchased since the assignment.}
      - {name: was_reassigned, description: Has been in more than one variant of this experiment.}
