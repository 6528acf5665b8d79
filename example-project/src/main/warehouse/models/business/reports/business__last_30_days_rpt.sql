<@config materialized="dynamic"/>
-- The window moves with the run's clock, so a day's spend leaves the totals although no input has changed.
select
    platform_source,
    cast(sum(clicks) as ${sql.type_bigint()}) as clicks,
    ${money('sum(spend_usd)')} as spend_usd,
    ${money('sum(revenue_usd)')} as revenue_usd,
    min(report_date) as first_day,
    max(report_date) as last_day
from ${ref('paid_media__campaign_daily_fct')}
where report_date > ${sql.date_add('day', '-30', sql.today())}
    and report_date <= ${sql.today()}
group by platform_source
