<@config
    unique_key="ad_group_id"
    check_cols=["campaign_id", "ad_group_name", "ad_group_status", "cpc_bid"]/>
select * from ${ref('bing_ads__ad_group_stg')}
