{% macro generate_schema_name(custom_schema_name, node) -%}
  {{ custom_schema_name if custom_schema_name == 'marts' else dbt.default__generate_schema_name(custom_schema_name, node) }}
{%- endmacro %}

{% macro generate_alias_name(custom_alias_name=none, node=none) -%}
  {{ custom_alias_name or node.name.removeprefix('fct_') }}
{%- endmacro %}

{% macro default__weight(grams) %}cast({{ grams }} / 1000.0 as {{ dbt.type_numeric() }}){% endmacro %}

{% macro record(results) %}
  {% for result in results if result.node.resource_type == 'snapshot' %}
    {% do run_query("insert into %s_ops.built values (%d, '%s', '%s')" % (target.schema, var('day'), result.node.name, result.status)) %}
  {% endfor %}
{% endmacro %}

{% macro forget(days) %}
  {% set table = api.Relation.create(target.database, target.schema ~ '_ops', 'built') %}
  {% do run_query('delete from ' ~ table ~ ' where day in (' ~ days | join(', ') ~ ')') %}
  {{ log('left: ' ~ run_query('select count(*) as n from ' ~ table).rows[0].n, info=true) }}
  drop table {{ table }}
{% endmacro %}
