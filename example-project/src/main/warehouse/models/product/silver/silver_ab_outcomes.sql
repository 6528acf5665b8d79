with latest_actions as (
    select
        user_id,
        max(event_time) filter (where event_name = 'add_to_cart') as last_cart_at,
        max(event_time) filter (where event_name = 'purchase') as last_purchase_at
    from ${ref('silver_user_sessions')}
    group by user_id
),

history as (
    select user_id, experiment_id, count(distinct variant) as variants_seen
    from ${ref('bronze_ab_assignments')}
    group by user_id, experiment_id
)

select
    assignments.user_id,
    assignments.experiment_id,
    assignments.variant,
    coalesce(latest_actions.last_cart_at >= assignments.assigned_at, false) as added_to_cart,
    coalesce(latest_actions.last_purchase_at >= assignments.assigned_at, false) as purchased,
    coalesce(history.variants_seen > 1, false) as was_reassigned
from ${ref('ab_wide_table')} as assignments
left join latest_actions
    on latest_actions.user_id = assignments.user_id
left join history
    on history.user_id = assignments.user_id
    and history.experiment_id = assignments.experiment_id
