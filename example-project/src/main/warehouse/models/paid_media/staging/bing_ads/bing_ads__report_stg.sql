select
    account_id,
    campaign_id,
    ad_id,
    cast(time_period as date) as report_date,
    currency_code as currency,
    impressions,
    clicks,
    spend,
    conversions,
    revenue,
    loaded_at
from ${source('bing_ads', 'ad_report')}
