{% snapshot shop_history %}
{{ config(target_schema='depot_history', unique_key='id', strategy='check', check_cols='all') }}
select * from raw.shops
{% endsnapshot %}
