-- Converted here and not in the incremental facts, so that a corrected rate reaches every day.
with platforms as (
    select replace(fact, '__daily_fct', '') as platform_source, facts.*
    from (${sql.union(ad_platforms()?map(platform -> ref(platform + '__daily_fct')), 'fact')}) as facts
)

select
    platform_source,
    campaign_id,
    report_date,
    cast(sum(impressions) as ${sql.type_bigint()}) as impressions,
    cast(sum(clicks) as ${sql.type_bigint()}) as clicks,
    ${money('sum(conversions)')} as conversions,
    ${money("sum(${in_usd('spend')})")} as spend_usd,
    ${money("sum(${in_usd('revenue')})")} as revenue_usd,
    bool_and(rates.usd_rate is not null or (spend = 0 and revenue = 0)) as has_rate
from platforms
<@join_usd_rate currency="platforms.currency" day="platforms.report_date"/>
group by platform_source, campaign_id, report_date
