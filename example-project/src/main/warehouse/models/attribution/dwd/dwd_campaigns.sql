select
    campaign_id,
    min(campaign_name) as campaign_name,
    min(channel) as channel,
    max(budget) as budget  -- repeated on each creative, so not summed
from ${ref('ods_campaign_creatives')}
group by campaign_id
