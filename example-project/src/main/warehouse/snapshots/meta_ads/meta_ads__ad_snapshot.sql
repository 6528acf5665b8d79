<@config
    unique_key="ad_id"
    check_cols=["ad_set_id", "ad_name", "ad_status", "creative_id"]/>
select * from ${ref('meta_ads__ad_stg')}
