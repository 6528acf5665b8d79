<@config materialized="incremental"/>
select id, amount from ${stream('new_sales')}
