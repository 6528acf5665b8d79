select
    advertiser_hash as advertiser_id,
    hash as campaign_id,
    name as campaign_name,
    status as campaign_status,
    rate_card_id,
    updated_at,
    loaded_at
from ${source('rtb_house', 'campaigns')}
