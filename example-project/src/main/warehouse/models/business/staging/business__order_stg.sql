select
    order_id,
    customer_id,
    ${business_day('ordered_at')} as order_date,
    status as order_status,
    ${money('amount')} as amount,
    currency,
    utm_source as platform_source,
    utm_id as campaign_id
from ${source('shop', 'shop_orders')}
