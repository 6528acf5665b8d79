<@config materialized="incremental"/>
select id, total, __change_type as change from ${stream('order_changes')}
