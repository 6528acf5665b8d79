<@config
    unique_key="ad_group_id"
    check_cols=["campaign_id", "ad_group_name", "ad_group_status", "ad_group_type", "cpc_bid_micros"]/>
select * from ${ref('google_ads__ad_group_stg')}
