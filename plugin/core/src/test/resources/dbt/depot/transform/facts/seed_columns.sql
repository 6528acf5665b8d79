{% for column in adapter.get_columns_in_relation(ref('parcels')) %}
select {{ loop.index }} as place, '{{ column.name }}' as name, '{{ column.data_type }}' as data_type,
  {{ column.is_string() }} as is_string, {{ column.is_number() }} as is_number {{ 'union all' if not loop.last }}
{% endfor %}
