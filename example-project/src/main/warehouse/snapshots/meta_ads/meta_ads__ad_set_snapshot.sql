<@config
    unique_key="ad_set_id"
    check_cols=["campaign_id", "ad_set_name", "ad_set_status", "optimization_goal", "billing_event", "bid_amount_cents"]/>
select * from ${ref('meta_ads__ad_set_stg')}
