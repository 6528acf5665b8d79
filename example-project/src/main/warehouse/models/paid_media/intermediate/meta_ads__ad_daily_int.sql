<@config materialized="ephemeral"/>
-- Actions come a row a type, so they are aggregated before they meet spend. Types overlap: omni_purchase counts
-- the same sales as purchase.
with actions as (
    select
        ad_id,
        report_date,
        sum(action_count) filter (where action_type = 'purchase') as purchases,
        sum(action_value) filter (where action_type = 'purchase') as purchase_value,
        max(loaded_at) as loaded_at
    from ${ref('meta_ads__action_stg')}
    group by ad_id, report_date
)

select
    insights.campaign_id,
    insights.ad_id,
    insights.report_date,
    insights.currency,
    insights.impressions,
    insights.clicks,
    insights.spend,
    actions.purchases,
    actions.purchase_value,
    case when actions.loaded_at > insights.loaded_at then actions.loaded_at else insights.loaded_at end as loaded_at
from ${ref('meta_ads__insight_stg')} as insights
left join actions
    on actions.ad_id = insights.ad_id
    and actions.report_date = insights.report_date
