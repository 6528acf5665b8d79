select
    ${as_text('campaign_id')} as campaign_id,
    report_date,
    currency,
    <@totals impressions="impressions" clicks="clicks" spend="spend" conversions="conversions" revenue="revenue"/>
from ${ref('bing_ads__report_stg')}
<@where_day_may_have_changed report=ref('bing_ads__report_stg') day="report_date"/>
group by campaign_id, report_date, currency
