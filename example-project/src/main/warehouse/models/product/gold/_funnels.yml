models:
  - name: gold_funnel_summary
    description: The overall funnel as one wide row.
    columns:
      - &visitors {name: visitors, description: Users who viewed a page.}
      - &viewers {name: product_viewers, description: Users who viewed a product.}
      - &adders {name: cart_adders, description: Users who added to the cart.}
      - &checkouts {name: checkouts, description: Users who checked out.}
      - &purchasers {name: purchasers, description: Users who purchased.}
      - &cvr {name: overall_cvr_pct, description: Purchasers per 100 visitors; NULL with no visitors.}

  - name: gold_funnel_daily
    description: Distinct users a step on each day, in any order.
    columns:
      - {name: event_date, description: "The day, in UTC.", data_tests: [unique, not_null]}
      - *visitors
      - *viewers
      - *adders
      - *checkouts
      - *purchasers
      - *cvr

  - name: gold_funnel_by_platform
    description: The overall funnel by sign-up platform.
    columns:
      - {name: platform, description: "The sign-up platform, or `unknown`.", data_tests: [unique, not_null]}
      - *visitors
      - *viewers
      - *adders
      - *checkouts
      - *purchasers
      - *cvr

  - name: gold_funnel_by_user_type
    description: The overall funnel for new and returning users.
    columns:
      - {name: user_type, description: "`new`, `returning` or `unknown`, as of the user's first event.", data_tests: [unique, not_null]}
      - *visitors
      - *viewers
      - *adders
      - *checkouts
      - *purchasers
      - *cvr

  - name: gold_funnel_overall
    description: Distinct users a step, in any order and at any time. A later step can be larger than an earlier one.
    charts:
      - {title: Users at each step, type: funnel, x: event_name, y: user_count, order_by: step_number, front_page: 3}
    columns:
      - &step {name: step_number, description: "The step's place, 1 to 5.", data_tests: [unique, not_null]}
      - &event {name: event_name, description: The step's event.}
      - {name: user_count, description: Users who ever took the step.}
      - &top {name: pct_of_top, description: Users per 100 of the largest step.}

  - name: gold_funnel_ordered
    description: Users who took the steps in order, each strictly later, within `funnel_window_hours` of a page view.
    columns:
      - *step
      - *event
      - {name: user_count, description: Users who got at least this far.}
      - *top

  - name: gold_funnel_dropoff
    description: Who is lost between each step of the ordered funnel and the next.
    columns:
      - *step
      - {name: from_step, description: The step reached.}
      - {name: to_step, description: The next step.}
      - {name: users_entered, description: Users who reached `from_step`.}
      - {name: users_continued, description: Those who went on to `to_step`.}
      - {name: users_lost, description: Those who did not.}
      - {name: dropoff_pct, description: Users lost per 100 who entered; NULL where none did.}

  - name: gold_funnel_time_to_convert
    description: One row on the time from page view to purchase, over each user's first completed ordered funnel.
    columns:
      - {name: converted_users, description: Users who completed the ordered funnel.}
      - {name: fastest_minutes, description: The shortest time.}
      - {name: median_minutes, description: The exact median.}
      - {name: mean_minutes, description: The mean.}
      - {name: slowest_minutes, description: The longest time.}
