<@each_meta_account table="ads"; ads>
select
    account_id,
    adset_id as ad_set_id,
    id as ad_id,
    name as ad_name,
    status as ad_status,
    creative_id,
    loaded_at
from ${ads}
</@each_meta_account>
