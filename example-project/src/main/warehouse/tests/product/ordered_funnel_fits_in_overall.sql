-- Whoever took a step in order took it in some order.
select in_order.event_name, in_order.user_count, any_order.user_count as users_in_any_order
from ${ref('gold_funnel_ordered')} as in_order
inner join ${ref('gold_funnel_overall')} as any_order
    on any_order.step_number = in_order.step_number
where in_order.user_count > any_order.user_count
