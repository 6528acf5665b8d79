select
    user_id,
    experiment_id,
    variant,
    cast(assigned_at as ${sql.type_timestamp()}) as assigned_at
from ${source('product', 'ab_assignments')}
