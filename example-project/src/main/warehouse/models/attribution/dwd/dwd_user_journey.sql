with deliveries as (
    select
        *,
        row_number() over (
            partition by user_id, event_id
            order by event_time, event_type, channel, campaign_id, creative_id, platform, region, channel_user_id
        ) as delivery
    from ${ref('dwd_person_events')}
)

select
    events.event_id,
    events.user_id,
    events.channel_user_id,
    events.channel,
    events.event_type,
    events.event_time,
    events.campaign_id,
    creatives.campaign_name,
    creatives.budget,
    events.creative_id,
    creatives.creative_type,
    events.platform,
    events.region,
    row_number() over (
        partition by events.user_id
        order by events.event_time, ${bytewise('events.event_id')}
    ) as touch_seq
from deliveries as events
left join ${ref('ods_campaign_creatives')} as creatives
    on creatives.campaign_id = events.campaign_id
    and creatives.creative_id = events.creative_id
-- Without an id, nothing shows that an event is a re-delivery.
where events.delivery = 1 or events.event_id is null
