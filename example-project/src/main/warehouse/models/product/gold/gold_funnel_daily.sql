with days as (
    select
        event_date,
<#list funnel_steps() as step>
        count(distinct case when event_name = '${step.event}' then user_id end) as ${step.users}<#sep>,</#sep>
</#list>
    from ${ref('silver_user_sessions')}
    where event_date is not null
    group by event_date
)

select *, ${percent('purchasers', 'visitors', 1)} as overall_cvr_pct
from days
