<#assign click_days = var('lookback_days')>
<#assign impression_days = [var('impression_lookback_days', click_days), click_days]?min>
with conversions as (
    select
        user_id,
        event_id,
        touch_seq,
        event_time,
        lag(event_time) over (partition by user_id order by touch_seq) as previous_conversion_time
    from ${ref('dwd_user_journey')}
    where event_type = 'conversion'
),

touches as (
    select
        *,
        ${sql.date_add('day', "case event_type when 'click' then ${click_days} else ${impression_days} end", 'event_time')} as counts_until
    from ${ref('dwd_user_journey')}
    where event_type in ('click', 'impression')
),

-- A conversion with an empty path keeps one row, which takes all its credit under every model.
paths as (
    select
        conversions.user_id,
        conversions.event_id as conversion_id,
        conversions.touch_seq as conversion_seq,
        conversions.event_time as conversion_time,
        touches.event_id as touch_id,
        touches.touch_seq,
        touches.event_type as touch_type,
        touches.event_time as touch_time,
        case when touches.touch_seq is null then 'unattributed' else touches.channel end as attributed_channel,
        touches.campaign_id as attributed_campaign_id,
        touches.campaign_name as attributed_campaign_name,
        coalesce(${sql.epoch_seconds('conversions.event_time')} - ${sql.epoch_seconds('touches.event_time')}, 0) as age_seconds
    from conversions
    left join touches
        on touches.user_id = conversions.user_id
        and touches.event_time <= conversions.event_time
        and touches.counts_until >= conversions.event_time
<#if var('conversion_resets_path')>
        and touches.event_time > coalesce(conversions.previous_conversion_time, timestamp '1900-01-01 00:00:00')
</#if>
),

positions as (
    select
        *,
        row_number() over (partition by user_id, conversion_seq order by touch_seq) as path_position,
        count(*) over (partition by user_id, conversion_seq) as path_rows,
        power(2, -age_seconds / ${var('half_life_days') * 86400}) as decay_weight
    from paths
)

select
    user_id,
    conversion_id,
    conversion_seq,
    conversion_time,
    touch_id,
    touch_seq,
    touch_type,
    touch_time,
    path_position,
    attributed_channel,
    attributed_campaign_id,
    attributed_campaign_name,
    cast(case when path_position = path_rows then 1 else 0 end as ${sql.type_float()}) as last_touch_credit,
    cast(case when path_position = 1 then 1 else 0 end as ${sql.type_float()}) as first_touch_credit,
    ${sql.safe_divide('1', 'path_rows')} as linear_credit,
    case
        when path_rows <= 2 then ${sql.safe_divide('1', 'path_rows')}
        when path_position in (1, path_rows) then cast(0.4 as ${sql.type_float()})
        else ${sql.safe_divide('0.2', 'path_rows - 2')}
    end as position_based_credit,
    decay_weight / sum(decay_weight) over (partition by user_id, conversion_seq) as time_decay_credit
from positions
