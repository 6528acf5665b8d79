-- The total could hide one conversion's excess behind another's shortfall.
select user_id, conversion_seq
from ${ref('dwd_attribution_credit')}
group by user_id, conversion_seq
having
<#list attribution_models() as model>
    coalesce(abs(sum(${model}_credit) - 1), 1) > 1e-9<#sep> or</#sep>
</#list>
