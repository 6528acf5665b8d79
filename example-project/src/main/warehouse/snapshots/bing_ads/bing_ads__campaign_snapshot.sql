<@config
    unique_key="campaign_id"
    check_cols=["campaign_name", "campaign_status", "campaign_type", "daily_budget", "bid_strategy_type"]/>
select * from ${ref('bing_ads__campaign_stg')}
