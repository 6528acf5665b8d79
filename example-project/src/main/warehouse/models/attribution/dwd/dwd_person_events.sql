<@config materialized="view"/>
select
    events.event_id,
    coalesce(identities.person_id, events.user_id) as user_id,
    events.user_id as channel_user_id,
    events.channel,
    events.event_type,
    events.event_time,
    events.campaign_id,
    events.creative_id,
    events.platform,
    events.region
from ${ref('ods_ad_events')} as events
left join ${ref('ods_identity_map')} as identities
    on identities.user_id = events.user_id
