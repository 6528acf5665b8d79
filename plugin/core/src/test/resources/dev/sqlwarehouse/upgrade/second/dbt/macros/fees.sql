{% macro eu_fee() %}10{% endmacro %}
