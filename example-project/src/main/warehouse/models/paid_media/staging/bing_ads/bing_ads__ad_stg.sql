select
    ad_group_id,
    ad_id,
    ad_type,
    title as ad_title,
    status as ad_status,
    final_url,
    loaded_at
from ${source('bing_ads', 'ads')}
