<@config materialized="dynamic"/>
select id from ${source('raw', 'orders')} order by total desc limit 1
