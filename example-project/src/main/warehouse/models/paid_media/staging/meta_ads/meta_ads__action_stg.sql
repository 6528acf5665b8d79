<@each_meta_account table="actions"; actions>
select
    account_id,
    ad_id,
    cast(date_start as date) as report_date,
    action_type,
    action_count,
    action_value,
    loaded_at
from ${actions}
</@each_meta_account>
