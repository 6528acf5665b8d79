<#assign steps = funnel_steps()>
<#function in_window start>
  <#return "event_time <= " + sql.date_add('hour', var('funnel_window_hours')?c, start)>
</#function>
-- start_N is the latest page view from which steps 1 to N lead, in order, to this instant. The latest start leaves
-- the most time, so keeping only that one is the same as trying every page view, and needs no self-join.
with instants as (
    -- One row an instant, so that "an earlier row" means "strictly earlier".
    select
        user_id,
        event_time,
        min(platform) as platform,
        min(days_since_signup) as days_since_signup,
<#list steps as step>
        count(*) filter (where funnel_step = ${step?counter}) > 0 as is_${step.event}<#sep>,</#sep>
</#list>
    from ${ref('silver_user_sessions')}
    where user_id is not null
    group by user_id, event_time
),

step_1 as (
    select *, case when is_${steps?first.event} then event_time end as start_1
    from instants
)<#list steps[1..] as step>,

step_${step?counter + 1} as (
    select
        *,
        case when is_${step.event} then max(start_${step?counter}) over (
            partition by user_id order by event_time rows between unbounded preceding and 1 preceding
        ) end as start_${step?counter + 1}
    from step_${step?counter}
)</#list>

select
    user_id,
    coalesce(min(platform), 'unknown') as platform,
    case
        when min(days_since_signup) <= ${var('new_user_days')} then 'new'
        when min(days_since_signup) is not null then 'returning'
        else 'unknown'
    end as user_type,
<#list steps as step>
    bool_or(is_${step.event}) as did_${step.event},
</#list>
    max(case
<#list steps?size..1 as number>
        when ${in_window("start_${number}")} then ${number}
</#list>
        else 0
    end) as steps_in_order,
    min(start_${steps?size}) filter (where ${in_window("start_${steps?size}")}) as conversion_started_at,
    min(event_time) filter (where ${in_window("start_${steps?size}")}) as converted_at
from step_${steps?size}
group by user_id
