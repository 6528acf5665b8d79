<@config materialized="incremental" unique_key="order_id"/>
select
    order_id,
    customer_id,
    status,
    amount,
    amount >= ${var('large_order_amount')} as is_large,
    updated_at
from ${ref('stg_orders')}
<#if is_incremental()>
-- Later runs read only what changed since the newest stored row, and merge it by order_id.
where updated_at >= (select coalesce(max(updated_at), timestamp '1970-01-01 00:00:00') from ${this})
</#if>
