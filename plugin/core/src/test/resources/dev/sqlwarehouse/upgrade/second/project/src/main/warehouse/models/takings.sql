<@config materialized="incremental" unique_key="id" on_logic_change="rebuild" renamed_from="receipts"/>
select id, taxed(amount) as gross from ${ref('paid')}
<#if is_incremental()> where id > (select max(id) from ${this}) </#if>
