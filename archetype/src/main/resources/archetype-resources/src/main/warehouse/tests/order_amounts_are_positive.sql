-- A test selects the rows that break a rule, and passes when there are none.
select order_id, amount
from ${ref('orders')}
where amount <= 0
