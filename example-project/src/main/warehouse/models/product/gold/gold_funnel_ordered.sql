with steps as (
<#list funnel_steps() as step>
    select ${step?counter} as step_number, ${as_text(literal(step.event))} as event_name, count(*) as user_count
    from ${ref('silver_user_funnel')}
    where steps_in_order >= ${step?counter}
    <#sep>
    union all
    </#sep>
</#list>
)

select *, ${percent('user_count', 'max(user_count) over ()', 1)} as pct_of_top
from steps
