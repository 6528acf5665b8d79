-- Google gives an account's currency only in its reports, and never changes it.
with accounts as (
    select customer_id, max(currency) as currency
    from ${ref('google_ads__report_stg')}
    group by customer_id
)
select
    budgets.budget_id,
    budgets.budget_name,
    first_value(budgets.budget_name) over (
        partition by budgets.budget_id order by budgets.dbt_valid_from desc
    ) as latest_name,
    cast(${from_micros('budgets.amount_micros')} as decimal(18, 2)) as amount,
    coalesce(accounts.currency, 'unknown currency') as currency,
    budgets.budget_period,
    budgets.dbt_valid_from as valid_from,
    budgets.dbt_valid_to as valid_to
from ${ref('google_ads__budget_snapshot')} as budgets
left join accounts
    on accounts.customer_id = budgets.customer_id
