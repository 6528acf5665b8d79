select
    advertiser_hash as advertiser_id,
    campaign_hash as campaign_id,
    cast(stats_day as date) as report_date,
    currency,
    imps_count as impressions,
    clicks_count as clicks,
    campaign_cost,
    conversions_count as conversions,
    conversions_value,
    loaded_at
from ${source('rtb_house', 'stats')}
