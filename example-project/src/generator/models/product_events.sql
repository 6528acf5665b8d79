with sessions as (
    select
        n as session_number,
        ${draw('visitor', 'n', product_users())} as user_number,
        ${draw('start', 'n', 30 * 86400)} as start_second,
        ${draw('pace', 'n', 240)} + 20 as seconds_a_step,
        ${draw('product', 'n', 500)} as product,
        ${draw('intent', 'n', 100)} as intent
    from ${sql.series(1, var('product_sessions'))} as numbers
),

-- Of 100 sessions, 75 view a product, 45 add it, 25 check out and 15 purchase; under treatment 18 do.
depths as (
    select
        *,
        case
            when intent < 15 or (intent < 18 and ${is_treated('user_number')}) then 5
            when intent < 25 then 4
            when intent < 45 then 3
            when intent < 75 then 2
            else 1
        end as step_count
    from sessions
)

select
    ${id('U', 'user_number')} as user_id,
    ${id('S', 'session_number')} as session_id,
    ${pick('steps.n', ["page_view", "product_view", "add_to_cart", "checkout", "purchase"])} as event_name,
    ${seconds_after_start('start_second + steps.n * seconds_a_step')} as event_time,
    ${pick('steps.n', ["/home", "/product", "/cart", "/checkout", "/order/done"])} as page_url,
    case when steps.n = 0 then '{"referrer":"direct"}' else ${id('{"product_id":"', 'product')} || '"}' end as properties,
    ${seconds_after_start('start_second + steps.n * seconds_a_step + 60')} as ingest_time
from depths
inner join ${sql.series(0, 4)} as steps
    on steps.n < depths.step_count
