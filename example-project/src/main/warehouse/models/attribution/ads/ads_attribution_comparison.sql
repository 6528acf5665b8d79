select
    campaign_id,
    campaign_name,
    channel,
    is_unattributed,
    budget,
<#list attribution_models() as model>
    ${sql.round("${model}_conversions", 4)} as ${model}_conversions,
</#list>
<#list attribution_models() as model>
    ${sql.round(sql.safe_divide('budget', "${model}_conversions"), 2)} as ${model}_cost_per_conversion<#sep>,</#sep>
</#list>
from ${ref('dws_campaign_credit')}
