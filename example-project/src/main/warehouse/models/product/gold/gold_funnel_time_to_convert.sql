with durations as (
    select (${sql.epoch_seconds('converted_at')} - ${sql.epoch_seconds('conversion_started_at')}) / 60 as minutes
    from ${ref('silver_user_funnel')}
    where converted_at is not null
),

-- The engines share no exact median, so it is the mean of the one or two middle rows.
ranked as (
    select minutes, 2 * row_number() over (order by minutes) - count(*) over () between 0 and 2 as is_middle
    from durations
)

select
    count(*) as converted_users,
    ${sql.round('min(minutes)', 1)} as fastest_minutes,
    ${sql.round('avg(minutes) filter (where is_middle)', 1)} as median_minutes,
    ${sql.round('avg(minutes)', 1)} as mean_minutes,
    ${sql.round('max(minutes)', 1)} as slowest_minutes
from ranked
