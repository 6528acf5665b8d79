<#-- One end of a group's 95% Wilson interval. 3.841459 is the square of 1.959964. -->
<#function wilson group sign>
    <#local p = group + "_share" n = group + "_users">
    <#return "(${n} * ${p} + 3.841459 / 2 ${sign} 1.959964 * sqrt(${n} * ${p} * (1 - ${p}) + 3.841459 / 4)) / (${n} + 3.841459)">
</#function>
with pairs as (
    select
        tested.experiment_id,
        tested.variant,
        tested.total_users as variant_users,
        control.total_users as control_users,
        tested.total_users + control.total_users as users,
        tested.purchasers + control.purchasers as purchasers,
        ${sql.safe_divide('tested.purchasers', 'tested.total_users')} as variant_share,
        ${sql.safe_divide('control.purchasers', 'control.total_users')} as control_share,
        ${sql.safe_divide('tested.purchasers + control.purchasers', 'tested.total_users + control.total_users')} as pooled_share
    from ${ref('gold_ab_metrics')} as tested
    inner join ${ref('gold_ab_metrics')} as control
        on control.experiment_id = tested.experiment_id
        and control.variant = 'control'
    where tested.variant <> 'control'
),

-- The test assumes no difference, and so pools the variance. The interval is Newcombe's, from each rate's Wilson interval.
standard_errors as (
    select
        *,
        variant_share - control_share as lift,
        sqrt(pooled_share * (1 - pooled_share) * users / variant_users / control_users) as pooled_error,
        variant_share - ${wilson('variant', '-')} as variant_below,
        ${wilson('variant', '+')} - variant_share as variant_above,
        control_share - ${wilson('control', '-')} as control_below,
        ${wilson('control', '+')} - control_share as control_above
    from pairs
),

scores as (
    select *, ${sql.safe_divide('lift', 'pooled_error')} as z
    from standard_errors
)

select
    scores.experiment_id,
    scores.variant,
    variant_users,
    control_users,
    ${sql.round('100 * variant_share', 2)} as variant_rate,
    ${sql.round('100 * control_share', 2)} as control_rate,
    ${sql.round('100 * lift', 2)} as lift_points,
    ${sql.round('100 * (lift - sqrt(power(variant_below, 2) + power(control_above, 2)))', 2)} as lift_low_points,
    ${sql.round('100 * (lift + sqrt(power(variant_above, 2) + power(control_below, 2)))', 2)} as lift_high_points,
    ${sql.round('z', 4)} as z_score,
    ${sql.round(two_sided_p('z'), 4)} as p_value,
    -- The smallest expected cell is the smaller group times the rarer outcome's share.
    least(variant_users, control_users) * least(purchasers, users - purchasers) < 5 * users as small_sample,
    health.sample_ratio_alarm,
    health.reassigned_users
from scores
inner join ${ref('gold_ab_health')} as health
    on health.experiment_id = scores.experiment_id
