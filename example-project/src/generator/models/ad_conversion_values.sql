-- One conversion in ten has no value.
select ${id('e', 'n')} as event_id, cast(20 + ${draw('revenue', 'n', 480)} as decimal(18, 2)) as revenue
from ${sql.series(1, var('ad_events'))} as events
where ${ad_event_type('n')} = 'conversion' and ${draw('valued', 'n', 10)} > 0
