<@config materialized="incremental" unique_key="id" on_logic_change="rebuild" indexes=[{"columns": ["country"]}]/>
with orders as (select * from ${ref('orders')})
select orders.id, orders.country, orders.total, orders.changed from orders
<#if is_incremental()> where orders.changed > (select max(changed) from ${this}) </#if>
