<#-- Events of one instant go in funnel order, then by their own text. -->
<#assign in_session = "partition by events.user_id, events.session_id order by events.event_time, events.funnel_step, events.event_name, events.page_url, events.properties">
with events as (
    select
        *,
        ${funnel_step_number('event_name')} as funnel_step,
        -- Blank or plain-text properties count as none.
        case when trim(properties) like '{_%}' then properties end as json_properties
    from ${ref('bronze_product_events')}
)

select
    events.user_id,
    events.session_id,
    events.event_name,
    events.funnel_step,
    events.event_time,
    cast(events.event_time as date) as event_date,
    row_number() over (${in_session}) as event_seq,
    lag(events.event_name) over (${in_session}) as prev_event,
    lead(events.event_name) over (${in_session}) as next_event,
    events.page_url,
    users.country,
    users.platform,
    users.signup_date,
    ${sql.date_diff('users.signup_date', 'cast(events.event_time as date)', 'day')} as days_since_signup,
<#list ["referrer", "product_id", "category", "order_id", "currency"] as field>
    ${sql.json_text('events.json_properties', field)} as ${field},
</#list>
<#list ["price", "cart_value", "amount"] as field>
    ${money_or_null(sql.json_text('events.json_properties', field))} as ${field}<#sep>,</#sep>
</#list>
from events
left join ${ref('bronze_product_users')} as users
    on users.user_id = events.user_id
