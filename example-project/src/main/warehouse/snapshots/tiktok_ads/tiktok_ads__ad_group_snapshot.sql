<@config
    unique_key="ad_group_id"
    check_cols=["campaign_id", "ad_group_name", "ad_group_status", "optimization_goal", "bid_price"]/>
select * from ${ref('tiktok_ads__ad_group_stg')}
