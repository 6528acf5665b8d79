select
    campaign_id,
    ad_group_id,
    ad_group_name,
    status as ad_group_status,
    cpc_bid,
    loaded_at
from ${source('bing_ads', 'ad_groups')}
