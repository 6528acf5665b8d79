<@config materialized="dynamic" properties={"format": "'ORC'"}/>
with orders as (select * from ${ref('orders')})
select orders.country, sum(orders.total) as total, max(orders.changed) as changed,
       cast(count(*) as double precision) as size, array_agg(orders.id order by orders.id) as ids
from orders
group by orders.country
