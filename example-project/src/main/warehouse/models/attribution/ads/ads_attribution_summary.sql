<@config materialized="view"/>
select
    coalesce(campaign_name, campaign_id, channel, 'no campaign') as campaign,
    ${sql.round('last_touch_conversions', 2)} as last_touch,
    ${sql.round('first_touch_conversions', 2)} as first_touch,
    ${sql.round('linear_conversions', 2)} as linear,
    ${sql.round('position_based_conversions', 2)} as u_shaped,
    ${sql.round('time_decay_conversions', 2)} as decay
from ${ref('ads_attribution_comparison')}
order by linear_conversions desc, campaign_id
