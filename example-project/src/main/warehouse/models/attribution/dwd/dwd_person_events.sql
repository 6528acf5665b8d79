<@config materialized="view"/>
<#assign details = "channel, event_type, event_time, campaign_id, creative_id, platform, region">
-- Two branches and no coalesce(), so that a look-up of one person can use the index on the events' user_id.
select event_id, identities.person_id as user_id, events.user_id as channel_user_id, ${details}
from ${ref('ods_ad_events')} as events
inner join ${ref('ods_identity_map')} as identities
    on identities.user_id = events.user_id

union all

select event_id, events.user_id, events.user_id as channel_user_id, ${details}
from ${ref('ods_ad_events')} as events
left join ${ref('ods_identity_map')} as identities
    on identities.user_id = events.user_id
where identities.user_id is null
