select
    id as customer_id,
    plan,
    country
from ${source('shop', 'customers')}
