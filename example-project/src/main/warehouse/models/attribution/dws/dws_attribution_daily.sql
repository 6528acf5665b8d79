select
    cast(conversion_time as date) as conversion_date,
    attributed_channel,
    attributed_campaign_name,
<#list attribution_models() as model>
    ${sql.round("sum(${model}_credit)", 4)} as ${model}_conversions<#sep>,</#sep>
</#list>
from ${ref('dwd_attribution_credit')}
group by cast(conversion_time as date), attributed_channel, attributed_campaign_name
