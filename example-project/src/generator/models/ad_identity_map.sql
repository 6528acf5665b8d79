-- One id in 100 belongs to the same person as the id before it.
select ${id('u', 'n')} as user_id, ${id('u', 'n - 1')} as person_id
from ${sql.series(0, ad_users() - 1)} as users
where n % 100 = 99
