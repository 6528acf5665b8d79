<@config materialized="incremental" on_logic_change="rebuild"/>
-- The column's name starts as the schema's does.
select count(*) as "analytics_orders", ${literal(run_started_at)} as counted from ${ref('merged')}
