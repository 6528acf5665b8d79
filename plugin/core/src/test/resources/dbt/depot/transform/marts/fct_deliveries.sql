{{ config(
    materialized='incremental', incremental_strategy='merge' if target.type == 'trino' else 'default', unique_key='id',
    post_hook=["update {{ this }} set weight = 0 where weight is null"]
) }}
select p.*, h.is_heavy
from {{ ref('stg_parcels') }} as p join {{ ref('heavy') }} as h on h.id = p.id
{% if is_incremental() %}
  {% set newest = run_query('select max(scanned) from ' ~ this).columns[0].values()[0] %}
where scanned >= timestamp '{{ (newest - modules.datetime.timedelta(hours=1)).strftime("%Y-%m-%d %H:%M:%S") }}'
{% endif %}
