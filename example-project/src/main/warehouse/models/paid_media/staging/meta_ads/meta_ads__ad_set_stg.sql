<@each_meta_account table="ad_sets"; ad_sets>
select
    account_id,
    campaign_id,
    id as ad_set_id,
    name as ad_set_name,
    status as ad_set_status,
    optimization_goal,
    billing_event,
    bid_amount as bid_amount_cents,
    loaded_at
from ${ad_sets}
</@each_meta_account>
