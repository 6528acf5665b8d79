-- Outcomes only. No paid-media staging model is upstream, so there is no spend, ROI or campaign name here: those
-- are in business__campaign_daily_rpt.
with orders as (
    select orders.*, ${in_usd('orders.amount')} as amount_usd
    from ${ref('business__order_stg')} as orders
    <@join_usd_rate currency="orders.currency" day="orders.order_date"/>
)

select
    order_date,
    platform_source,
    campaign_id,
    count(*) as orders,
    count(*) filter (where order_status = 'refunded') as refunded_orders,
    count(distinct customer_id) as customers,
    ${money("coalesce(sum(amount_usd) filter (where order_status = 'completed'), 0)")} as net_revenue_usd,
    count(*) - count(amount_usd) as unpriced_orders
from orders
group by order_date, platform_source, campaign_id
