select
    adgroup_id as ad_group_id,
    ad_id,
    ad_name,
    operation_status as ad_status,
    ad_format,
    call_to_action,
    loaded_at
from ${source('tiktok_ads', 'ads')}
