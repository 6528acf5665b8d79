<@config
    unique_key="budget_id"
    check_cols=["budget_name", "amount_micros", "delivery_method", "budget_period", "budget_status"]/>
select * from ${ref('google_ads__budget_stg')}
