<@config
    unique_key="campaign_id"
    check_cols=["campaign_name", "campaign_status", "rate_card_id"]/>
select * from ${ref('rtb_house__campaign_stg')}
