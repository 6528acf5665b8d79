select
    advertiser_id,
    campaign_id,
    campaign_name,
    objective_type,
    operation_status as campaign_status,
    budget_mode,
    budget,
    modify_time as modified_at,
    loaded_at
from ${source('tiktok_ads', 'campaigns')}
