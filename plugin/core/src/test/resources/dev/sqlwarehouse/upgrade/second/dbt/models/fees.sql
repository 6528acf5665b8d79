select id, {% if execute %}{{ context[run_query("select 'eu'")[0][0] ~ '_fee']() }}{% else %}0{% endif %} as fee from raw.shops
{% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}
