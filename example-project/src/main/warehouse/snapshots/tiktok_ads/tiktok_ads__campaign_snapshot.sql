<@config
    unique_key="campaign_id"
    check_cols=["campaign_name", "objective_type", "campaign_status", "budget_mode", "budget"]/>
select * from ${ref('tiktok_ads__campaign_stg')}
