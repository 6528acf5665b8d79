-- Under every model, the credit handed out equals the number of conversions.
with expected as (
    select count(*) as conversions
    from ${ref('dwd_user_journey')}
    where event_type = 'conversion'
),

credited as (
<#list attribution_models() as model>
    select '${model}' as attribution_model, coalesce(sum(${model}_credit), 0) as credit
    from ${ref('dwd_attribution_credit')}
    <#sep>
    union all
    </#sep>
</#list>
)

select *
from credited
cross join expected
where abs(credit - conversions) > 1e-9 * (conversions + 1)
