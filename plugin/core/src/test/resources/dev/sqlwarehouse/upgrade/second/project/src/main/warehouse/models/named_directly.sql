<@config materialized="table"/>
select count(*) as sales from analytics.paid
