select
    user_type,
<@funnel_columns/>
from ${ref('silver_user_funnel')}
group by user_type
