{% set text = dbt.type_string() %}
{% set early, late = "timestamp '2023-12-30 23:59:58.5'", "timestamp '2024-04-07 00:00:01.25'" %}
{% set facts = {
  'concat': dbt.concat(["'a'", "'b'"]),
  'hash': dbt.hash('12'),
  'length': dbt.length("'abc'"),
  'position': dbt.position("'c'", "'abc'"),
  'replace': dbt.replace("'aba'", "'a'", "'c'"),
  'right': dbt.right("'abc'", 2),
  'split_part': dbt.split_part("'a|b|c'", "'|'", 2) ~ ' || ' ~ dbt.split_part("'a|b|c'", "'|'", -1),
  'quotes': "'" ~ dbt.escape_single_quotes("it's") ~ "'",
  'bool': dbt.cast_bool_to_text('1 = 1'),
  'safe_cast': dbt.safe_cast("'7'", dbt.type_int()),
  'date': dbt.date(2024, 2, 9),
  'dateadd': dbt.cast(dbt.dateadd('month', 1, "date '2024-01-31'"), 'date'),
  'date_trunc': dbt.cast(dbt.date_trunc('week', late), 'date'),
  'last_day': dbt.last_day(late, 'quarter'),
  'listagg': '(select ' ~ dbt.listagg('v', "'+'", 'order by v desc', 2) ~ " from (values ('a'), ('b'), ('c')) as t(v))",
  'bool_or': '(select ' ~ dbt.bool_or('v > 1') ~ ' from (values (1), (2)) as t(v))',
  'array': '(' ~ dbt.array_concat(dbt.array_append(dbt.array_construct([], dbt.type_int()), 5), dbt.array_construct([6])) ~ ')[2]',
  'date_spine': '(select count(*) from (' ~ dbt.date_spine('day', "date '2024-02-27'", "date '2024-03-02'") ~ ') as days)',
  'week back': dbt.datediff("date '2024-01-10'", "date '2024-01-03'", 'week'),
} %}
{% for part in ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second', 'millisecond'] %}
  {% do facts.update({'datediff ' ~ part: dbt.cast(dbt.datediff(early, late, part), dbt.type_bigint())}) %}
{% endfor %}
{% for name, sql in facts.items() %}
select '{{ name }}' as name, cast({{ sql }} as {{ text }}) as fact {{ 'union all' if not loop.last }}
{% endfor %}
