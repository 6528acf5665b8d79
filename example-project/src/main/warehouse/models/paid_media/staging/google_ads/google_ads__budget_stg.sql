select
    ${google_customer_id('campaign_budget.resource_name')} as customer_id,
    "campaign_budget.id" as budget_id,
    "campaign_budget.resource_name" as campaign_budget_ref,
    "campaign_budget.name" as budget_name,
    "campaign_budget.amount_micros" as amount_micros,
    "campaign_budget.delivery_method" as delivery_method,
    "campaign_budget.period" as budget_period,
    "campaign_budget.status" as budget_status,
    loaded_at
from ${source('google_ads', 'campaign_budget')}
