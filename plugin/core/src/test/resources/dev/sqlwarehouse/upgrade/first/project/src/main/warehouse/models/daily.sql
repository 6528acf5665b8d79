<@config materialized="incremental" incremental_strategy="microbatch" event_time="seen" batch_size="day" begin="2024-01-01" lookback=0 on_logic_change="rebuild"/>
select id, seen from ${source('raw', 'clicks')}
