select
    ${google_customer_id('ad_group.resource_name')} as customer_id,
    "campaign.id" as campaign_id,
    "ad_group.id" as ad_group_id,
    "ad_group.name" as ad_group_name,
    "ad_group.status" as ad_group_status,
    "ad_group.type" as ad_group_type,
    "ad_group.cpc_bid_micros" as cpc_bid_micros,
    loaded_at
from ${source('google_ads', 'ad_group')}
