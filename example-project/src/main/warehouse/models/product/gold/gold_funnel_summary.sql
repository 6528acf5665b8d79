select
<@funnel_columns/>
from ${ref('silver_user_funnel')}
