select *
from (select count(*) as tracked from ${ref('bronze_product_events')}) as bronze
cross join (select count(*) as kept from ${ref('silver_user_sessions')}) as silver
where tracked <> kept
