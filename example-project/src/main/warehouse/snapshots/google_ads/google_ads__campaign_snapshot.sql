<@config
    unique_key="campaign_id"
    dedupe_by="loaded_at desc"
    check_cols=[
        "campaign_name", "campaign_status", "serving_status", "channel_type", "channel_sub_type", "experiment_type",
        "start_date", "end_date", "bidding_strategy_type", "bidding_strategy_ref", "ad_serving_optimization_status",
        "target_roas", "target_cpa_micros", "target_spend_micros", "campaign_budget_ref", "final_url_suffix",
        "tracking_url_template", "tracking_url", "optimization_score"
    ]/>
select * from ${ref('google_ads__campaign_stg')}
