-- For each platform and day in the raw reports, the daily report has the same spend to the cent. This reads the
-- sources, so a join that repeats or drops rows anywhere on the way shows here.
with raw_rows as (
    select
        'google_ads' as platform_source,
        "segments.date" as report_date,
        "customer.currency_code" as currency,
        ${from_micros('"metrics.cost_micros"')} as spend
    from ${source('google_ads', 'campaign_report')}
    union all
    <@each_meta_account table="insights"; insights>
    select 'meta_ads', date_start, account_currency, spend from ${insights}
    </@each_meta_account>
    union all
    select 'bing_ads', time_period, currency_code, spend from ${source('bing_ads', 'ad_report')}
    union all
    select 'tiktok_ads', cast(stat_time_hour as date), currency, ${money("nullif(spend, '-')")}
    from ${source('tiktok_ads', 'hourly_report')}
    union all
    select 'rtb_house', stats_day, currency, campaign_cost from ${source('rtb_house', 'stats')}
),

charged as (
    select platform_source, report_date, coalesce(sum(${in_usd('spend')}), 0) as raw_usd
    from raw_rows
    <@join_usd_rate currency="raw_rows.currency" day="raw_rows.report_date"/>
    group by platform_source, report_date
),

reported as (
    select platform_source, report_date, sum(spend_usd) as reported_usd
    from ${ref('business__campaign_daily_rpt')}
    group by platform_source, report_date
)

select charged.platform_source, charged.report_date, raw_usd, reported_usd
from charged
left join reported
    on reported.platform_source = charged.platform_source
    and reported.report_date = charged.report_date
where reported_usd is null or abs(reported_usd - raw_usd) >= 0.01
