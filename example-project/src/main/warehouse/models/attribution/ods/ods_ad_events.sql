select
    event_id,
    user_id,
    channel,
    event_type,
    cast(event_time as ${sql.type_timestamp()}) as event_time,
    campaign_id,
    creative_id,
    platform,
    region,
    ingest_time
from ${source('ads', 'bronze_ad_events')}
