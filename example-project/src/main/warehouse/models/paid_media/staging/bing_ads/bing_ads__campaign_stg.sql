select
    account_id,
    campaign_id,
    campaign_name,
    status as campaign_status,
    campaign_type,
    daily_budget,
    bid_strategy_type,
    loaded_at
from ${source('bing_ads', 'campaigns')}
