select
    ${id('U', 'n')} as user_id,
    'exp_checkout' as experiment_id,
    case when ${is_treated('n')} then 'treatment' else 'control' end as variant,
    ${seconds_after_start('0')} as assigned_at
from ${sql.series(0, product_users() - 1)} as users
