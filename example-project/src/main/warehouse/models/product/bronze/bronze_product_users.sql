-- A user listed twice keeps the first sign-up, so that the join cannot multiply events.
with signups as (
    select
        user_id,
        cast(signup_date as date) as signup_date,
        country,
        platform,
        row_number() over (partition by user_id order by signup_date, country, platform) as signup_number
    from ${source('product', 'product_users')}
    where user_id is not null
)

select user_id, signup_date, country, platform
from signups
where signup_number = 1
