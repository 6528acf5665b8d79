<#function one_for event_name>
  <#return "case when event_name = '${event_name}' then 1 end">
</#function>
select
    ${as_text('campaign_id')} as campaign_id,
    event_date as report_date,
    currency,
    <@totals impressions=one_for("delivered") clicks=one_for("click") spend="0"
             conversions=one_for("purchase") revenue="revenue"/>
from ${ref('insider__event_stg')}
<@where_day_may_have_changed report=ref('insider__event_stg') day="event_date"/>
group by campaign_id, event_date, currency
