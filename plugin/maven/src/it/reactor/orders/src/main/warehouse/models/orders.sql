<@config materialized="table"/>
select 1 as n
