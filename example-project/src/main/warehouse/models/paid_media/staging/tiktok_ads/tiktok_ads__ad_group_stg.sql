select
    campaign_id,
    adgroup_id as ad_group_id,
    adgroup_name as ad_group_name,
    operation_status as ad_group_status,
    optimization_goal,
    bid_price,
    loaded_at
from ${source('tiktok_ads', 'ad_groups')}
