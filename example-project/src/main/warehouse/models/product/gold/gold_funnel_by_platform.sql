select
    platform,
<@funnel_columns/>
from ${ref('silver_user_funnel')}
group by platform
