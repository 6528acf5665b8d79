select
    ${as_text('campaign_id')} as campaign_id,
    report_date,
    currency,
    <@totals impressions="impressions" clicks="clicks" spend="spend" conversions="conversions" revenue="purchase_value"/>
from ${ref('tiktok_ads__hourly_report_stg')}
<@where_day_may_have_changed report=ref('tiktok_ads__hourly_report_stg') day="report_date"/>
group by campaign_id, report_date, currency
