with variants as (
    select
        experiment_id,
        variant,
        count(*) as total_users,
        count(*) filter (where purchased) as purchasers,
        count(*) filter (where added_to_cart) as cart_adders,
        count(*) filter (where was_reassigned) as reassigned_users
    from ${ref('silver_ab_outcomes')}
    group by experiment_id, variant
)

select
    *,
    ${percent('purchasers', 'total_users', 2)} as purchase_rate,
    ${percent('cart_adders', 'total_users', 2)} as cart_rate
from variants
