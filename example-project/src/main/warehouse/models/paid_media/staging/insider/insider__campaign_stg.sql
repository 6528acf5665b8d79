-- Insider has no campaign table, so a campaign is what its events say: the latest name, the first and the last day.
with events as (
    select
        *,
        min(event_date) over (partition by campaign_id) as start_date,
        row_number() over (partition by campaign_id order by event_time desc, event_id desc) as recency
    from ${ref('insider__event_stg')}
    where campaign_id is not null
)

select
    partner_name,
    campaign_id,
    campaign_name,
    channel,
    start_date,
    event_date as end_date,
    loaded_at
from events
where recency = 1
