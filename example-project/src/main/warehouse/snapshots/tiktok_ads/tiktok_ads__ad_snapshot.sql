<@config
    unique_key="ad_id"
    check_cols=["ad_group_id", "ad_name", "ad_status", "ad_format", "call_to_action"]/>
select * from ${ref('tiktok_ads__ad_stg')}
