<@each_meta_account table="campaigns"; campaigns>
select
    account_id,
    id as campaign_id,
    name as campaign_name,
    objective,
    status as campaign_status,
    effective_status,
    daily_budget as daily_budget_cents,
    budget_remaining as budget_remaining_cents,
    cast(start_time as date) as start_date,
    cast(stop_time as date) as end_date,
    loaded_at
from ${campaigns}
</@each_meta_account>
