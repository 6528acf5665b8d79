-- A day takes the version that was newest at its end, and days before the first version take the first.
with versions as (
    select
        *,
        case
            when version_number = 1 then date '1900-01-01'
            else ${business_day(from_utc('dbt_valid_from'))}
        end as first_day,
        coalesce(${business_day(from_utc('next_valid_from'))}, date '9999-12-31') as next_first_day,
        ${business_day(from_utc('dbt_valid_to'))} as closed_day
    from ${ref('paid_media__campaign_scd_int')}
)

select
    facts.report_date,
    facts.platform_source,
    facts.campaign_id,
    versions.campaign_key,
    versions.campaign_name,
    versions.normalized_campaign_name,
    case
        when versions.closed_day <= facts.report_date then 'DELETED'
        else versions.campaign_status
    end as campaign_status,
    facts.impressions,
    facts.clicks,
    facts.conversions,
    facts.spend_usd,
    facts.revenue_usd,
    facts.revenue_usd - facts.spend_usd as margin_usd,
    ${percent('facts.revenue_usd - facts.spend_usd', 'facts.spend_usd', 2)} as roi_pct
from ${ref('paid_media__campaign_daily_fct')} as facts
left join versions
    on versions.platform_source = facts.platform_source
    and versions.campaign_id = facts.campaign_id
    and versions.first_day <= facts.report_date
    and versions.next_first_day > facts.report_date
