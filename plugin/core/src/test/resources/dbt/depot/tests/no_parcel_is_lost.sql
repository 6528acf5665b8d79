select id from {{ ref('stg_parcels') }} {{ dbt.except() }} select id from {{ ref('fct_deliveries') }}
