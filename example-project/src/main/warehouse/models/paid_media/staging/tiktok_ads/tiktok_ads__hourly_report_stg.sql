-- A dash means "no figure". Any other text fails the cast, as it should.
select
    advertiser_id,
    campaign_id,
    ad_id,
    cast(stat_time_hour as ${sql.type_timestamp()}) as report_hour,
    cast(stat_time_hour as date) as report_date,
    currency,
    cast(nullif(impressions, '-') as ${sql.type_bigint()}) as impressions,
    cast(nullif(clicks, '-') as ${sql.type_bigint()}) as clicks,
    ${money("nullif(spend, '-')")} as spend,
    cast(nullif(conversion, '-') as ${sql.type_bigint()}) as conversions,
    ${money("nullif(total_purchase_value, '-')")} as purchase_value,
    loaded_at
from ${source('tiktok_ads', 'hourly_report')}
