<@config materialized="view"/>
select
    earlier.step_number,
    earlier.event_name as from_step,
    later.event_name as to_step,
    earlier.user_count as users_entered,
    later.user_count as users_continued,
    earlier.user_count - later.user_count as users_lost,
    ${percent('earlier.user_count - later.user_count', 'earlier.user_count', 1)} as dropoff_pct
from ${ref('gold_funnel_ordered')} as earlier
inner join ${ref('gold_funnel_ordered')} as later
    on later.step_number = earlier.step_number + 1
