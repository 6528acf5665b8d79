models:
  - name: gold_ab_metrics
    description: Users and their outcomes in each variant, counting only events at or after the latest assignment.
    data_tests: &one_row_a_variant
      - unique_combination_of_columns: {combination_of_columns: [experiment_id, variant]}
    columns:
      - &experiment {name: experiment_id, description: The experiment., data_tests: [not_null]}
      - &variant {name: variant, description: The variant.}
      - {name: total_users, description: "Users whose latest assignment is this variant, active or not."}
      - {name: purchasers, description: Those who purchased.}
      - {name: cart_adders, description: Those who added to the cart.}
      - {name: reassigned_users, description: Those who have also been in another variant.}
      - name: purchase_rate
        description: Purchasers per 100 users.
        data_tests:
          - accepted_range: {min_value: 0, max_value: 100}
      - {name: cart_rate, description: Cart adders per 100 users.}

  - name: gold_ab_user_sets
    description: Exact sizes of the intersection, differences and union of each variant's cart users and purchasers.
    data_tests:
      - unique_combination_of_columns: {combination_of_columns: [experiment_id, variant]}
      - expression_is_true: {expression: cart_or_purchase = cart_and_purchase + cart_not_purchase + purchase_not_cart}
    columns:
      - *experiment
      - *variant
      - {name: cart_and_purchase, description: Users who did both.}
      - {name: cart_not_purchase, description: Users who added to the cart and did not purchase.}
      - {name: purchase_not_cart, description: Users who purchased with no cart event since their assignment.}
      - {name: cart_or_purchase, description: Users who did either.}

  - name: gold_ab_health
    description: A row an experiment, with the signs that its result should not be trusted.
    data_tests:
      - expression_is_true: {expression: has_control and not sample_ratio_alarm, config: {severity: warn}}
    columns:
      - {name: experiment_id, description: The experiment., data_tests: [unique, not_null]}
      - {name: variants, description: "Variants that have users, control included."}
      - {name: has_control, description: "Whether a variant is named `control`. Without one, nothing is compared."}
      - {name: total_users, description: Users in all variants.}
      - &reassigned {name: reassigned_users, description: "The experiment's users who have been in more than one variant, which biases it."}
      - {name: sample_ratio_chi_squared, description: How far the variants' sizes are from an even split.}
      - &alarm {name: sample_ratio_alarm, description: True where an even split would be this uneven with p below 0.001.}

  - name: gold_ab_significance
    description: Each variant's purchase rate against `control`, by a pooled, two-sided, two-proportion z-test.
    charts:
      - title: A/B lift in purchase rate
        description: Percentage points over control, with the 95% interval. A grey bar has a warning, and decides nothing.
        type: bar
        x: [experiment_id, variant]
        y: lift_points
        low: lift_low_points
        high: lift_high_points
        note: [variant_users, control_users]
        warning: [small_sample, sample_ratio_alarm]
        front_page: 4
    data_tests: *one_row_a_variant
    columns:
      - *experiment
      - *variant
      - {name: variant_users, description: Users in the variant.}
      - {name: control_users, description: Users in control.}
      - {name: variant_rate, description: The variant's purchasers per 100 users.}
      - {name: control_rate, description: Control's purchasers per 100 users.}
      - {name: lift_points, description: "The variant's rate less control's, in percentage points."}
      - {name: lift_low_points, description: The lower end of the lift's 95% Newcombe interval.}
      - {name: lift_high_points, description: Its upper end.}
      - {name: z_score, description: The lift in pooled standard errors; NULL where all or none purchased.}
      - name: p_value
        description: The chance of a z this far from 0 if the rates are equal. Not corrected for several variants.
        data_tests:
          - accepted_range: {min_value: 0, max_value: 1}
      - {name: small_sample, description: "True where an expected cell count is under 5, so z, p and the interval are rough."}
      - *alarm
      - *reassigned
