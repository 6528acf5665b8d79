<@config materialized="ephemeral"/>
select id, country, total, changed from ${source('raw', 'orders')}
