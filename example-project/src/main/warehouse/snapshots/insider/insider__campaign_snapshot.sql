<@config
    unique_key="campaign_id"
    check_cols=["campaign_name", "channel", "start_date", "end_date"]/>
select * from ${ref('insider__campaign_stg')}
