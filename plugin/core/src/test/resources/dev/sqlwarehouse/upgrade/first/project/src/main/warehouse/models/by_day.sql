<@config materialized="dynamic"/>
select cast(seen as date) as day, count(*) as clicks from ${source('raw', 'clicks')} group by 1
