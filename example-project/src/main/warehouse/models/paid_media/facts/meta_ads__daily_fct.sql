select
    ${as_text('campaign_id')} as campaign_id,
    report_date,
    currency,
    <@totals impressions="impressions" clicks="clicks" spend="spend" conversions="purchases" revenue="purchase_value"/>
from ${ref('meta_ads__ad_daily_int')}
<@where_day_may_have_changed report=ref('meta_ads__ad_daily_int') day="report_date"/>
group by campaign_id, report_date, currency
