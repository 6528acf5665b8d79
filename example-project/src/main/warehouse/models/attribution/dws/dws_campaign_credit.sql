with known_campaigns as (
    select campaign_id from ${ref('dwd_campaigns')}
    union
    select campaign_id from ${ref('dwd_user_journey')} where campaign_id is not null
),

-- Every campaign adds a row of zeros, so that one which earned nothing is still listed.
credit as (
    select
        credit.attributed_campaign_id as campaign_id,
        credit.touch_seq is null as is_unattributed,
        conversion_values.revenue,
<#list attribution_models() as model>
        credit.${model}_credit<#sep>,</#sep>
</#list>
    from ${ref('dwd_attribution_credit')} as credit
    left join ${ref('ods_conversion_values')} as conversion_values
        on conversion_values.conversion_id = credit.conversion_id

    union all

    select campaign_id, false, 0<#list attribution_models() as model>, 0</#list>
    from known_campaigns
)

select
    credit.campaign_id,
    campaigns.campaign_name,
    case when credit.is_unattributed then 'unattributed' else campaigns.channel end as channel,
    credit.is_unattributed,
    campaigns.budget,
<#list attribution_models() as model>
    sum(credit.${model}_credit) as ${model}_conversions,
    sum(credit.${model}_credit * coalesce(credit.revenue, 0)) as ${model}_revenue,
    coalesce(sum(credit.${model}_credit) filter (where credit.revenue is null), 0) as ${model}_unvalued<#sep>,</#sep>
</#list>
from credit
left join ${ref('dwd_campaigns')} as campaigns
    on campaigns.campaign_id = credit.campaign_id
group by credit.campaign_id, credit.is_unattributed, campaigns.campaign_name, campaigns.channel, campaigns.budget
