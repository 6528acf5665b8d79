{% macro weight(grams) %}{{ return(adapter.dispatch('weight', 'scales')(grams)) }}{% endmacro %}
{% macro default__weight(grams) %}{{ grams }} / 454{% endmacro %}

{% macro values_of(relation, column) %}
  {% call statement('found', fetch_result=true) %}
    select distinct {{ column }} from {{ relation }} where {{ column }} is not null order by 1
  {% endcall %}
  {{ return(load_result('found')['data'] | map(attribute=0) | list if execute else []) }}
{% endmacro %}

{% test at_most(model, column_name, most) %}
  {{ config(severity='warn') }}
  select * from {{ model }} where {{ column_name }} > {{ most }}
{% endtest %}
