with deliveries as (
    select n from ${sql.series(1, var('ad_events'))} as first_deliveries
    union all
    select n * 200 from ${sql.series(1, (var('ad_events') / 200)?floor)} as second_deliveries
),

events as (
    select n, ${draw('user', 'n', ad_users())} as user_number, ${draw('campaign', 'n', var('campaigns'))} as campaign
    from deliveries
)

select
    ${id('e', 'n')} as event_id,
    ${id('u', 'user_number')} as user_id,
    ${channel_of('campaign')} as channel,
    ${ad_event_type('n')} as event_type,
    ${seconds_after_start(draw('time', 'n', 60 * 86400))} as event_time,
    ${id('camp_', 'campaign')} as campaign_id,
    ${id('cr_', 'campaign * 3 + ' + draw('creative', 'n', 3))} as creative_id,
    ${pick(draw('platform', 'n', 2), ["web", "app"])} as platform,
    ${pick('user_number % 4', ["cn-north", "cn-south", "cn-east", "cn-west"])} as region,
    ${seconds_after_start(draw('time', 'n', 60 * 86400) + ' + 60')} as ingest_time
from events
