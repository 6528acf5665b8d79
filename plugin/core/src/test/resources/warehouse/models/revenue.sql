<@config materialized="dynamic" tags=["reports"]/>
select customer, sum(total) as revenue from ${source('app', 'orders')} group by customer
