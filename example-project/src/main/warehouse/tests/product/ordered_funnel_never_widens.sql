select later.event_name, later.user_count, earlier.user_count as users_a_step_earlier
from ${ref('gold_funnel_ordered')} as later
inner join ${ref('gold_funnel_ordered')} as earlier
    on earlier.step_number = later.step_number - 1
where later.user_count > earlier.user_count
