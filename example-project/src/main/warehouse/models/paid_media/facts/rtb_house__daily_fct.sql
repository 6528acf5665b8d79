select
    ${as_text('campaign_id')} as campaign_id,
    report_date,
    currency,
    <@totals impressions="impressions" clicks="clicks" spend="campaign_cost"
             conversions="conversions" revenue="conversions_value"/>
from ${ref('rtb_house__report_stg')}
<@where_day_may_have_changed report=ref('rtb_house__report_stg') day="report_date"/>
group by campaign_id, report_date, currency
