<@config export={"path": "target/exports/campaign_roi.csv"}/>
with totals as (
    select
        campaign_id,
        campaign_name,
        channel,
        creative_type,
        cast(max(budget) as decimal(18, 2)) as campaign_budget,
        count(*) filter (where event_type = 'impression') as impressions,
        count(*) filter (where event_type = 'click') as clicks,
        count(*) filter (where event_type = 'conversion') as conversions,
        count(distinct user_id) as unique_users
    from ${ref('dwd_user_journey')}
    group by campaign_id, campaign_name, channel, creative_type
)

select
    *,
    cast(coalesce(${percent('clicks', 'impressions', 2)}, 0) as decimal(18, 2)) as ctr_pct,
    cast(coalesce(${percent('conversions', 'clicks', 2)}, 0) as decimal(18, 2)) as cvr_pct,
    ${sql.round(sql.safe_divide('campaign_budget', 'conversions'), 2)} as cost_per_conversion
from totals
