<@config
    unique_key="campaign_id"
    check_cols=["campaign_name", "objective", "campaign_status", "effective_status", "daily_budget_cents", "start_date", "end_date"]/>
select * from ${ref('meta_ads__campaign_stg')}
