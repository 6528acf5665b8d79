select
    currency,
    valid_from,
    coalesce(lead(valid_from) over (partition by currency order by valid_from), date '9999-12-31') as valid_before,
    usd_rate
from ${ref('currency_rates')}
