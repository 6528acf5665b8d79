select
    ${google_customer_id('ad_group_ad.resource_name')} as customer_id,
    "ad_group.id" as ad_group_id,
    "ad_group_ad.ad.id" as ad_id,
    "ad_group_ad.ad.type" as ad_type,
    "ad_group_ad.status" as ad_status,
    "ad_group_ad.ad.final_urls" as final_urls,
    "ad_group_ad.ad_strength" as ad_strength,
    loaded_at
from ${source('google_ads', 'ad_group_ad')}
