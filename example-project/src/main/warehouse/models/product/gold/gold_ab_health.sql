with variants as (
    select
        *,
        avg(cast(total_users as ${sql.type_float()})) over (partition by experiment_id) as even_share
    from ${ref('gold_ab_metrics')}
    where variant is not null
),

experiments as (
    select
        experiment_id,
        count(*) as variants,
        bool_or(variant = 'control') as has_control,
        cast(sum(total_users) as ${sql.type_bigint()}) as total_users,
        cast(sum(reassigned_users) as ${sql.type_bigint()}) as reassigned_users,
        sum(power(total_users - even_share, 2) / even_share) as chi_squared
    from variants
    group by experiment_id
)

select
    experiment_id,
    variants,
    has_control,
    total_users,
    reassigned_users,
    ${sql.round('chi_squared', 4)} as sample_ratio_chi_squared,
    variants > 1 and chi_squared >
<@chi_squared_limit degrees="variants - 1"/>
    as sample_ratio_alarm
from experiments
