select
    user_id,
    session_id,
    event_name,
    cast(event_time as ${sql.type_timestamp()}) as event_time,
    page_url,
    properties
from ${source('product', 'product_events')}
