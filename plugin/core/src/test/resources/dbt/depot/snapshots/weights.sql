{% snapshot weight_history %}
{{ config(target_schema='history', unique_key='id', strategy='timestamp', updated_at='scanned') }}
select id, weight, scanned from {{ ref('stg_parcels') }}
{% endsnapshot %}
