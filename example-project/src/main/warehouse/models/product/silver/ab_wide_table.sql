<@config materialized="incremental" unique_key=["user_id", "experiment_id"]/>
-- Assignments arrive out of order, so each new one competes with the row already stored.
with candidates as (
    select user_id, experiment_id, variant, assigned_at, false as is_stored
    from ${stream('new_assignments')}
    where user_id is not null and experiment_id is not null
<#if is_incremental()>

    union all

    select user_id, experiment_id, variant, assigned_at, true as is_stored
    from ${this}
</#if>
),

ranked as (
    select
        *,
        row_number() over (
            partition by user_id, experiment_id
            order by assigned_at desc nulls last, ${bytewise('variant')}, is_stored desc
        ) as recency
    from candidates
)

select user_id, experiment_id, variant, assigned_at
from ranked
where recency = 1 and not is_stored
