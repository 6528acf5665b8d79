with paths as (
    select
        ${sql.listagg("coalesce(attributed_channel, 'unknown')", "' > '", 'order by path_position')} as channel_path,
        count(touch_seq) as touches
    from ${ref('dwd_attribution_credit')}
    group by user_id, conversion_seq
)

select
    row_number() over (order by count(*) desc, ${bytewise('channel_path')}, touches) as path_rank,
    channel_path,
    touches,
    count(*) as conversions,
    ${percent('count(*)', 'sum(count(*)) over ()', 2)} as conversions_pct
from paths
group by channel_path, touches
