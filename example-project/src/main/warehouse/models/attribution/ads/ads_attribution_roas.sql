<#list attribution_models() as model>
select
    ${as_text(literal(model))} as attribution_model,
    campaign_id,
    campaign_name,
    channel,
    is_unattributed,
    budget,
    ${sql.round("${model}_conversions", 4)} as credited_conversions,
    ${sql.round("${model}_unvalued", 4)} as conversions_without_value,
    ${sql.round("${model}_revenue", 2)} as credited_revenue,
    ${sql.round(sql.safe_divide("${model}_revenue", 'budget'), 4)} as roas
from ${ref('dws_campaign_credit')}
<#sep>

union all

</#sep>
</#list>
