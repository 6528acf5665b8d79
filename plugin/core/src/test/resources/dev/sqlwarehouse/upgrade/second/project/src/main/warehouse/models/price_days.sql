<@config materialized="dynamic" pre_hook="set time zone 'Asia/Tokyo'"/>
select cast(changed as date) as day, count(*) as prices from ${source('raw', 'prices')} group by 1
