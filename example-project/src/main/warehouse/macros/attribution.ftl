<#-- Each attribution model has a column NAME_credit in dwd_attribution_credit. -->
<#function attribution_models>
  <#return ["last_touch", "first_touch", "linear", "position_based", "time_decay"]>
</#function>

<#-- One model's credit by channel and campaign name, over the touches to which it gives any. -->
<#macro credit_by_campaign_name model single_touch=false>
select
    attributed_channel,
    attributed_campaign_name,
<#if single_touch>
    count(*) as conversions,
<#else>
    count(touch_seq) as touch_count,
</#if>
    ${sql.round("sum(${model}_credit)", 4)} as attributed_value
from ${ref('dwd_attribution_credit')}
<#if single_touch>
where ${model}_credit > 0
</#if>
group by attributed_channel, attributed_campaign_name
</#macro>
