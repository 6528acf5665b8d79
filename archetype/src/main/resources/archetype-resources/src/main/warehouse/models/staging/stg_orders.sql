select
    id as order_id,
    customer_id,
    status,
    cast(amount as decimal(18, 2)) as amount,
    updated_at
from ${source('shop', 'orders')}
