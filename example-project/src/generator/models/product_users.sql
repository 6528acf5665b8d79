select
    ${id('U', 'n')} as user_id,
    cast(${seconds_after_start('-86400 * ' + draw('signup', 'n', 180))} as date) as signup_date,
    'CN' as country,
    ${pick(draw('platform', 'n', 3), ["iOS", "Android", "Web"])} as platform
from ${sql.series(0, product_users() - 1)} as users
