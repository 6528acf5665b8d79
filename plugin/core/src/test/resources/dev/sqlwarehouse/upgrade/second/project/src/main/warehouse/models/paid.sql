<@config materialized="dynamic"/>
select id, shop, amount from ${source('raw', 'sales')} where amount > 0
