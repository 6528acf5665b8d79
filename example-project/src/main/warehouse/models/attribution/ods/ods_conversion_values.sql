select event_id as conversion_id, max(revenue) as revenue
from ${source('ads', 'ad_conversion_values')}
where event_id is not null
group by event_id
