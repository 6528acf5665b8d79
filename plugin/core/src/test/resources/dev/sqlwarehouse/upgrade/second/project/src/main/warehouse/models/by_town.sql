<@config materialized="dynamic"/>
select s.town, sum(p.amount) as amount, count(distinct p.amount) as amounts
from ${ref('paid')} as p join ${ref('open_shops')} as s on s.id = p.shop
group by s.town
