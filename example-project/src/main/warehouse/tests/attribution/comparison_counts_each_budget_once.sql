select *
from (select coalesce(sum(budget), 0) as reported from ${ref('ads_attribution_comparison')}) as comparison
cross join (select coalesce(sum(budget), 0) as funded from ${ref('dwd_campaigns')}) as campaigns
where reported <> funded
