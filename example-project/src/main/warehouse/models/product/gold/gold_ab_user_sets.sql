select
    experiment_id,
    variant,
    count(*) filter (where added_to_cart and purchased) as cart_and_purchase,
    count(*) filter (where added_to_cart and not purchased) as cart_not_purchase,
    count(*) filter (where purchased and not added_to_cart) as purchase_not_cart,
    count(*) filter (where added_to_cart or purchased) as cart_or_purchase
from ${ref('silver_ab_outcomes')}
group by experiment_id, variant
