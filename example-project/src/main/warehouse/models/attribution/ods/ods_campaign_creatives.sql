-- Grouped, so that a repeated row cannot multiply the events joined to it.
select
    campaign_id,
    creative_id,
    min(campaign_name) as campaign_name,
    min(channel) as channel,
    min(creative_type) as creative_type,
    max(budget) as budget,
    min(start_date) as start_date,
    max(end_date) as end_date
from ${source('ads', 'bronze_campaign_meta')}
where campaign_id is not null
group by campaign_id, creative_id
