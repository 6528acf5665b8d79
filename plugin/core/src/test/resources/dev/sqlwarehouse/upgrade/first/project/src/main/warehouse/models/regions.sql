<@config materialized="table" schema="marts" post_hook="analyze ${this}" indexes=[{"columns": ["region"], "unique": true}]/>
select c.region, count(*) as orders
from ${ref('orders')} as o join ${ref('countries')} as c on c.country = o.country
group by 1
