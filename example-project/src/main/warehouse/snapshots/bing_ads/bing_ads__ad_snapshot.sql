<@config
    unique_key="ad_id"
    check_cols=["ad_group_id", "ad_type", "ad_title", "ad_status", "final_url"]/>
select * from ${ref('bing_ads__ad_stg')}
