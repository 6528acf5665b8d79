<@config materialized="incremental"/>
select id from ${stream('new_clicks')}
