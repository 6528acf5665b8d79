select
{% for carrier in scales.values_of(ref('fct_deliveries'), 'carrier') %}
  sum(case when carrier = {{ dbt.string_literal(carrier) }} then 1 else 0 end) as {{ adapter.quote(carrier | lower) }},
{% endfor %}
  count(*) as parcels
from {{ ref('fct_deliveries') }}
