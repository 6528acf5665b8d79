<@config
    unique_key=["ad_group_id", "ad_id"]
    check_cols=["ad_type", "ad_status", "final_urls"]/>
select * from ${ref('google_ads__ad_stg')}
