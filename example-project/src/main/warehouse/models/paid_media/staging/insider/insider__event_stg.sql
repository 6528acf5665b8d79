select
    event_id,
    partner_name,
    campaign_id,
    campaign_name,
    channel,
    event_name,
    cast(event_time as ${sql.type_timestamp()}) as event_time,
    cast(event_time as date) as event_date,
    revenue,
    currency,
    loaded_at
from ${source('insider', 'events')}
