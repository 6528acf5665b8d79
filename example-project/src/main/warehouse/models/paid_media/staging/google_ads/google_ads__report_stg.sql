select
    ${google_customer_id('campaign.resource_name')} as customer_id,
    "campaign.id" as campaign_id,
    cast("segments.date" as date) as report_date,
    "segments.device" as device,
    "segments.ad_network_type" as network,
    "customer.currency_code" as currency,
    "metrics.impressions" as impressions,
    "metrics.clicks" as clicks,
    "metrics.cost_micros" as cost_micros,
    "metrics.conversions" as conversions,
    "metrics.conversions_value" as conversions_value,
    loaded_at
from ${source('google_ads', 'campaign_report')}
