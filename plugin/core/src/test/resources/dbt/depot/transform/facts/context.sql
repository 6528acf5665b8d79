{% set deliveries = ref('fct_deliveries') %}
{% set node = graph.nodes['model.depot.fct_deliveries'] if execute else {'config': {}, 'depends_on': {}} %}
{% set row = run_query('select 2 as i, 1.50 as d, true as b, cast(null as integer) as n')[0] if execute else [] %}
{% set facts = {
  'relation': deliveries.include(database=false) ~ ' ' ~ deliveries.identifier ~ ' ' ~ load_relation(deliveries).type,
  'absent': adapter.get_relation(target.database, target.schema, 'nowhere'),
  'this': this.schema ~ '.' ~ this.name ~ ' ' ~ model.unique_id ~ ' ' ~ model.fqn | join('.') ~ ' ' ~ model.path,
  'node': [node.description, node.config.materialized, node.config.meta, node.tags, node.alias] | join(' ') | replace("'", ''),
  'parents': node.depends_on.nodes | sort | join(' '),
  'sources': graph.sources.values() | map(attribute='identifier') | join if execute,
  'row': row | join(' '),
  'json': tojson(fromjson('{"b": [1, null]}')) ~ ' ' ~ fromyaml('a: yes').a ~ ' ' ~ toyaml({'k': [1]}) | replace('\n', '/'),
  're': modules.re.sub('(?P<d>\\d+)', '<\\g<d>>', 'a12b3') ~ ' ' ~ modules.re.findall('[a-z]', 'a1b') | join,
  'dates': modules.datetime.date(2024, 2, 28) + modules.datetime.timedelta(days=2),
  'zone': modules.pytz.timezone('Asia/Tokyo').localize(modules.datetime.datetime(2024, 1, 1, 9)).astimezone(modules.pytz.utc).isoformat(),
  'others': [set([1, 1]) | list, zip([1], [2]) | list, local_md5('a')[:6], flags.FULL_REFRESH, project_name] | join(' '),
} %}
{% for name, value in facts.items() %}
select '{{ name }}' as name, '{{ value }}' as fact {{ 'union all' if not loop.last }}
{% endfor %}
