CREATE SCHEMA analytics;
CREATE SCHEMA analytics__state;
CREATE SCHEMA analytics_dbt_test__audit;
CREATE SCHEMA analytics_marts;
CREATE SCHEMA history;
CREATE SCHEMA raw;
CREATE TABLE analytics.appended (
    analytics_orders bigint,
    counted timestamp without time zone
);
CREATE TABLE analytics.big_spenders (
    user_id text,
    big boolean
);
CREATE TABLE analytics.by_country (
    country character varying,
    total numeric,
    changed timestamp without time zone,
    size double precision,
    ids integer[]
);
CREATE TABLE analytics.by_day (
    day date,
    clicks bigint
);
CREATE TABLE analytics.checked (
    id integer,
    country character varying,
    total numeric(10,2),
    changed timestamp without time zone,
    dbt_scd_id text,
    dbt_updated_at timestamp without time zone,
    dbt_valid_from timestamp without time zone,
    dbt_valid_to timestamp(6) without time zone,
    dbt_is_deleted text
);
CREATE TABLE analytics.click_log (
    id integer
);
CREATE TABLE analytics.countries (
    country text,
    region text
);
CREATE TABLE analytics.daily (
    id integer,
    seen timestamp without time zone
);
CREATE TABLE analytics.merged (
    id integer,
    country character varying,
    total numeric(10,2),
    changed timestamp without time zone
);
CREATE TABLE analytics.order_log (
    id integer,
    total numeric(10,2),
    change text
);
CREATE TABLE raw.events (
    user_id text,
    amount numeric(10,2),
    _load_id bigint,
    _loaded_at timestamp(6) without time zone,
    _origin text,
    _position bigint,
    _pipe text,
    _origin_version text
);
CREATE VIEW analytics.paid AS
 SELECT events.user_id,
    events.amount
   FROM raw.events
  WHERE (events.amount > (0)::numeric);
CREATE TABLE analytics.spend (
    user_id text,
    amount numeric
);
CREATE TABLE analytics.top_order (
    id integer
);
CREATE TABLE analytics__state.layout (
    version integer
);
CREATE TABLE analytics__state.loads_raw_events_ce92d20f (
    entry_number bigint,
    last_load_id bigint,
    pipe text,
    origin text,
    origin_version text,
    stamp text,
    next_position bigint,
    status text
);
CREATE TABLE analytics__state.node_runs (
    run_number bigint,
    project text,
    goal text,
    arguments text,
    node_id text,
    kind text,
    status text,
    started_at timestamp(6) without time zone,
    millis bigint,
    row_count bigint,
    detail text,
    fingerprint text
);
CREATE TABLE analytics__state.owners (
    claim_number bigint,
    schema_name text,
    relation_name text,
    project text,
    node_id text,
    kind text
);
CREATE TABLE analytics__state.positions (
    position_number bigint,
    reader text,
    content text
);
CREATE TABLE analytics__state.track_1d4ee75ef29f_40ea5c93 (
    version bigint,
    k text
);
CREATE TABLE analytics__state.track_93c5804ea37c_3347f9a0 (
    id integer,
    country character varying,
    total numeric(10,2),
    changed timestamp without time zone
);
CREATE TABLE analytics__state.track_bc5fe8152033_b8c34c3b (
    k character varying,
    digest numeric
);
CREATE TABLE analytics_dbt_test__audit.not_null_merged_country (
    id integer,
    country character varying,
    total numeric(10,2),
    changed timestamp without time zone
);
CREATE TABLE analytics_marts.regions (
    region text,
    orders bigint
);
COMMENT ON TABLE analytics_marts.regions IS 'Orders by region.';
COMMENT ON COLUMN analytics_marts.regions.region IS 'Where it was sent.';
CREATE TABLE history.stamped (
    id integer,
    country character varying,
    total numeric(10,2),
    changed timestamp without time zone,
    dbt_scd_id text,
    dbt_updated_at timestamp without time zone,
    dbt_valid_from timestamp without time zone,
    dbt_valid_to timestamp(6) without time zone
);
CREATE TABLE raw.clicks (
    id integer,
    seen timestamp without time zone
);
CREATE TABLE raw.events__quarantine (
    _load_id bigint,
    _loaded_at timestamp(6) without time zone,
    _origin text,
    _position bigint,
    _pipe text,
    _origin_version text,
    _reason text,
    _record text,
    _rows_landed bigint
);
CREATE TABLE raw.orders (
    id integer,
    country character varying,
    total numeric(10,2),
    changed timestamp without time zone
);
INSERT INTO analytics.appended VALUES
	(3, '2024-01-02 12:00:00'),
	(3, '2024-01-03 12:00:00');
INSERT INTO analytics.big_spenders VALUES
	('bob', false),
	('ann', true);
INSERT INTO analytics.by_country VALUES
	('DE', 11.00, '2024-01-03 08:00:00', 1, '{1}'),
	('US', 20.00, '2024-01-01 09:00:00', 1, '{2}');
INSERT INTO analytics.by_day VALUES
	('2024-01-02', 1),
	('2024-01-01', 1),
	('2024-01-03', 1);
INSERT INTO analytics.checked VALUES
	(2, 'US', 20.00, '2024-01-01 09:00:00', '8314ce6d444b406abe3a4f242ec624f8', '2024-01-02 12:00:00', '2024-01-02 12:00:00', NULL, 'False'),
	(1, 'DE', 10.00, '2024-01-01 08:00:00', '8125df6609dc91d8ff510d6d3fb0ab54', '2024-01-02 12:00:00', '2024-01-02 12:00:00', '2024-01-03 12:00:00', 'False'),
	(3, 'US', 30.00, '2024-01-01 10:00:00', '141cf7578b5f624346df3bd909d2b94e', '2024-01-02 12:00:00', '2024-01-02 12:00:00', '2024-01-03 12:00:00', 'False'),
	(1, 'DE', 11.00, '2024-01-03 08:00:00', '28b06c77b8b329364bb6316ebdfb3c41', '2024-01-03 12:00:00', '2024-01-03 12:00:00', NULL, 'False'),
	(3, 'US', 30.00, '2024-01-01 10:00:00', '55137d2019663f1667e48004519b8380', '2024-01-03 12:00:00', '2024-01-03 12:00:00', NULL, 'True');
INSERT INTO analytics.click_log VALUES
	(1),
	(2),
	(3);
INSERT INTO analytics.countries VALUES
	('DE', 'eu'),
	('US', 'na');
INSERT INTO analytics.daily VALUES
	(1, '2024-01-01 08:00:00'),
	(2, '2024-01-02 08:00:00'),
	(3, '2024-01-03 08:00:00');
INSERT INTO analytics.merged VALUES
	(2, 'US', 20.00, '2024-01-01 09:00:00'),
	(3, 'US', 30.00, '2024-01-01 10:00:00'),
	(1, 'DE', 11.00, '2024-01-03 08:00:00');
INSERT INTO analytics.order_log VALUES
	(1, 10.00, 'INSERT'),
	(2, 20.00, 'INSERT'),
	(3, 30.00, 'INSERT'),
	(1, 11.00, 'INSERT'),
	(3, 30.00, 'DELETE'),
	(1, 10.00, 'DELETE');
INSERT INTO analytics.spend VALUES
	('bob', 2.00),
	('ann', 2.50);
INSERT INTO analytics.top_order VALUES
	(2);
INSERT INTO analytics__state.layout VALUES
	(1);
INSERT INTO analytics__state.loads_raw_events_ce92d20f VALUES
	(1, 1, 'event_files', 'landing/1.csv', '42-01f269ac2c233e79', '42 2026-12-26T09:02:23.974504214Z', 5, 'KEPT'),
	(2, 2, 'event_files', 'landing/2.csv', '24-47a59d1d3c2793c3', '24 2026-12-26T09:03:48.083198871Z', 3, 'KEPT');
INSERT INTO analytics__state.node_runs VALUES
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.order_log', 'incremental', 'success', '2026-12-26 09:03:45.708162', 486, 3, 'first build', '70215b3f2a90ef2ac98387304a24ffc7'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'snapshot.shop.stamped', 'snapshot', 'success', '2026-12-26 09:03:46.209238', 92, 3, '3 new, 0 changed, 0 deleted', '943a08d269c48841589744269ef2ee7b'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'seed.shop.countries', 'seed', 'success', '2026-12-26 09:03:45.70595', 767, 2, '', '25e54d0f738bd3dd815e95b5081fc4ec'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.click_log', 'incremental', 'success', '2026-12-26 09:03:46.497211', 107, 2, 'first build', 'abde1b720c5d61057ceed4bd036e7d9d'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'pipe.shop.event_files', 'pipe', 'success', '2026-12-26 09:03:45.703342', 1001, 2, '1 file loaded', 'd9c8569b3038316cf188c2115576f9fd'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.top_order', 'dynamic', 'success', '2026-12-26 09:03:45.70986', 1013, 1, 'full: first build', '6b6dd86348ea4dc37bbee625f372d6bb'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.by_day', 'dynamic', 'success', '2026-12-26 09:03:46.303651', 476, 2, 'full: first build', '397d43f841f986aaaa437bf9363fd4f8'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.daily', 'incremental', 'success', '2026-12-26 09:03:46.614695', 182, 2, '2 batches through 2024-01-02', '6f5e061bf450ccc21f76103da3d74502'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'snapshot.shop.checked', 'snapshot', 'success', '2026-12-26 09:03:46.751592', 91, 3, '3 new, 0 changed, 0 deleted', 'fff260ba7423e578588291ee973e9658'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.paid', 'view', 'success', '2026-12-26 09:03:46.863654', 18, NULL, '', 'c1e53c3c174e8edaee1cc3f4e651ca18'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'test.shop.no_negative_totals', 'test', 'pass', '2026-12-26 09:03:46.887425', 18, NULL, '', 'dad5798ca9d9f8e3e9159fe2a4098482'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'test.shop.relationships_merged_country', 'test', 'pass', '2026-12-26 09:03:46.905476', 6, NULL, '', '7d0c37ea05768cc1def0d0e66724d44b'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'test.shop.not_null_merged_country', 'test', 'pass', '2026-12-26 09:03:46.912342', 18, NULL, '', '7f49b63194a1fcfefab6a29789181283'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.merged', 'incremental', 'success', '2026-12-26 09:03:46.79691', 171, 3, 'first build', 'fbe94271af49501e6b3f1736bae5983c'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.appended', 'incremental', 'success', '2026-12-26 09:03:46.974782', 77, 1, 'first build', '6914adf01cdd81d5ba0f2b57ae03c65c'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.by_country', 'dynamic', 'success', '2026-12-26 09:03:46.716339', 384, 2, 'full: first build', 'c5ba968b84cb0713405202605d7abf5c'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'unit_test.shop.regions.counts_orders', 'unit test', 'pass', '2026-12-26 09:03:46.810587', 185, NULL, '', 'cf31aa1e3a5dd7722d065045742c7aae'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'test.shop.row_count_drop_regions', 'test', 'pass', '2026-12-26 09:03:47.073283', 19, NULL, '', 'd0455d99e15c012842af3088c37afa75'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'test.shop.unique_regions_region', 'test', 'pass', '2026-12-26 09:03:47.093222', 3, NULL, '', '1015ee032de433ea1f8c0c5c337bd287'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.regions', 'table', 'success', '2026-12-26 09:03:46.810106', 335, 2, '', '58c936db93affbf4901d9e9d6ec80764'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.spend', 'dynamic', 'success', '2026-12-26 09:03:46.893874', 297, 2, 'full: first build', 'c2cd6613163dfd059e2e1329afdfad6a'),
	(1, 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.big_spenders', 'dynamic', 'success', '2026-12-26 09:03:47.20869', 78, 2, 'full: first build', '0da469cc48266bb6401cb62eff7b319e'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.order_log', 'incremental', 'success', '2026-12-26 09:04:04.07457', 551, 3, 'append', '70215b3f2a90ef2ac98387304a24ffc7'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'pipe.shop.event_files', 'pipe', 'success', '2026-12-26 09:04:04.069254', 762, 1, '1 file loaded', 'd9c8569b3038316cf188c2115576f9fd'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'seed.shop.countries', 'seed', 'success', '2026-12-26 09:04:04.073956', 945, 2, '', '25e54d0f738bd3dd815e95b5081fc4ec'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'snapshot.shop.stamped', 'snapshot', 'success', '2026-12-26 09:04:04.645714', 461, 1, '0 new, 1 changed, 0 deleted', '943a08d269c48841589744269ef2ee7b'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.click_log', 'incremental', 'success', '2026-12-26 09:04:05.033497', 126, 1, 'append', 'abde1b720c5d61057ceed4bd036e7d9d'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.top_order', 'dynamic', 'success', '2026-12-26 09:04:04.076391', 1194, 1, 'full: it has LIMIT', '6b6dd86348ea4dc37bbee625f372d6bb'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.by_day', 'dynamic', 'success', '2026-12-26 09:04:04.834254', 499, 1, 'incremental by day: 1 key', '397d43f841f986aaaa437bf9363fd4f8'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.daily', 'incremental', 'success', '2026-12-26 09:04:05.121742', 240, 2, '2 batches through 2024-01-03', '6f5e061bf450ccc21f76103da3d74502'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'test.shop.no_negative_totals', 'test', 'pass', '2026-12-26 09:04:05.409368', 26, NULL, '', 'dad5798ca9d9f8e3e9159fe2a4098482'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'test.shop.relationships_merged_country', 'test', 'pass', '2026-12-26 09:04:05.435523', 2, NULL, '', '7d0c37ea05768cc1def0d0e66724d44b'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'test.shop.not_null_merged_country', 'test', 'pass', '2026-12-26 09:04:05.438014', 14, NULL, '', '7f49b63194a1fcfefab6a29789181283'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.merged', 'incremental', 'success', '2026-12-26 09:04:05.346568', 113, 1, 'merge', 'fbe94271af49501e6b3f1736bae5983c'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.paid', 'view', 'success', '2026-12-26 09:04:05.461446', 13, NULL, '', 'c1e53c3c174e8edaee1cc3f4e651ca18'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'snapshot.shop.checked', 'snapshot', 'success', '2026-12-26 09:04:05.285162', 190, 2, '0 new, 1 changed, 1 deleted', 'fff260ba7423e578588291ee973e9658'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.appended', 'incremental', 'success', '2026-12-26 09:04:05.486616', 67, 1, 'append', '6914adf01cdd81d5ba0f2b57ae03c65c'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.by_country', 'dynamic', 'success', '2026-12-26 09:04:05.168409', 543, 2, 'incremental by country: 2 keys', 'c5ba968b84cb0713405202605d7abf5c'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.spend', 'dynamic', 'success', '2026-12-26 09:04:05.476619', 268, 1, 'incremental by user_id: 1 key', 'c2cd6613163dfd059e2e1329afdfad6a'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.big_spenders', 'dynamic', 'success', '2026-12-26 09:04:05.748487', 103, 1, 'incremental by user_id: 1 key', '0da469cc48266bb6401cb62eff7b319e'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'unit_test.shop.regions.counts_orders', 'unit test', 'pass', '2026-12-26 09:04:05.37641', 114, NULL, '', 'cf31aa1e3a5dd7722d065045742c7aae'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'test.shop.row_count_drop_regions', 'test', 'pass', '2026-12-26 09:04:05.544815', 28, NULL, '', 'd0455d99e15c012842af3088c37afa75'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'test.shop.unique_regions_region', 'test', 'pass', '2026-12-26 09:04:05.573314', 5, NULL, '', '1015ee032de433ea1f8c0c5c337bd287'),
	(2, 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.regions', 'table', 'success', '2026-12-26 09:04:05.375937', 636, 2, '', '58c936db93affbf4901d9e9d6ec80764');
INSERT INTO analytics__state.owners VALUES
	(1, 'raw', 'events', 'shop', 'source.shop.raw.events', 'pipe'),
	(1, 'analytics', 'countries', 'shop', 'seed.shop.countries', 'seed'),
	(1, 'analytics', 'merged', 'shop', 'model.shop.merged', 'incremental'),
	(1, 'analytics', 'appended', 'shop', 'model.shop.appended', 'incremental'),
	(1, 'analytics', 'paid', 'shop', 'model.shop.paid', 'view'),
	(1, 'analytics', 'spend', 'shop', 'model.shop.spend', 'dynamic'),
	(1, 'analytics', 'big_spenders', 'shop', 'model.shop.big_spenders', 'dynamic'),
	(1, 'analytics', 'by_country', 'shop', 'model.shop.by_country', 'dynamic'),
	(1, 'analytics', 'by_day', 'shop', 'model.shop.by_day', 'dynamic'),
	(1, 'analytics', 'click_log', 'shop', 'model.shop.click_log', 'incremental'),
	(1, 'analytics', 'daily', 'shop', 'model.shop.daily', 'incremental'),
	(1, 'analytics', 'order_log', 'shop', 'model.shop.order_log', 'incremental'),
	(1, 'analytics_marts', 'regions', 'shop', 'model.shop.regions', 'table'),
	(1, 'analytics', 'top_order', 'shop', 'model.shop.top_order', 'dynamic'),
	(1, 'analytics', 'checked', 'shop', 'snapshot.shop.checked', 'snapshot'),
	(1, 'history', 'stamped', 'shop', 'snapshot.shop.stamped', 'snapshot');
INSERT INTO analytics__state.positions VALUES
	(1, '"analytics"."order_log"', 'built+from=ef2390490a590249b4ad47b05ffe02ec&last+seen=ef2390490a590249b4ad47b05ffe02ec&stream+order_changes=method%3Dsource.shop.raw.orders%2Bby%2Bcomparison'),
	(2, '"analytics"."click_log"', 'built+from=765d03772a68bb71573b3521e040a0d8&last+seen=765d03772a68bb71573b3521e040a0d8&stream+new_clicks=cursor%3D2%26method%3Dsource.shop.raw.clicks%2Bby%2Bid%26rows%3D2'),
	(3, '"analytics"."daily"', 'built+from=67b7cadf87fbbee695e97e6ab94feda7&last+seen=67b7cadf87fbbee695e97e6ab94feda7'),
	(5, '"analytics"."top_order"', 'key=&method=3d835420695fb947212ac8e35842d4e2&query=b64ab703c2309d185eb4c79f80d28e0e&rows=1&since=1&source.shop.raw.orders=digest%3D-5376164945035157195&version=1'),
	(4, '"analytics"."daily"', 'built+from=67b7cadf87fbbee695e97e6ab94feda7&finished+until=2024-01-02T00%3A00%3A00Z&last+seen=67b7cadf87fbbee695e97e6ab94feda7'),
	(6, '"analytics"."by_day"', 'key=day&method=58f0aff8ab18848d42f73066ecdb744b&query=7118afc31b5953af56c3c3cded67c137&rows=2&since=1&source.shop.raw.clicks=cursor%3D2%26rows%3D2&version=1'),
	(7, '"analytics"."merged"', 'built+from=ed64006e9b5adcdf45052f1370f251b1&last+seen=ed64006e9b5adcdf45052f1370f251b1'),
	(8, '"analytics"."appended"', 'built+from=3af0c88ddd4dda622a8abb63df04e2e2&last+seen=3af0c88ddd4dda622a8abb63df04e2e2'),
	(9, '"analytics"."by_country"', 'key=country&method=5aefcbc4f5f4782b11412787aae37731&query=ca6c766e6e875b686405390ea462602b&rows=2&since=1&source.shop.raw.orders=digests%3Dkept&version=1'),
	(10, 'test.shop.row_count_drop_regions', 'rows=2'),
	(11, '"analytics"."spend"', 'key=user_id&method=81574f6470cabe912fb51cb3d6988f1b&model.shop.paid=cursor%3D1%26rows%3D2&query=055320cd8ab5ab33da3dcdf91109ff76&rows=2&since=1&version=1'),
	(12, '"analytics"."big_spenders"', 'key=user_id&method=18b86edd27efbf4df30d2eec56dd7c7c&model.shop.spend=version%3D1&query=8c860175997f05f4cf2d5a770fb3dc13&rows=2&since=1&version=1'),
	(14, '"analytics"."click_log"', 'built+from=765d03772a68bb71573b3521e040a0d8&last+seen=765d03772a68bb71573b3521e040a0d8&stream+new_clicks=cursor%3D3%26method%3Dsource.shop.raw.clicks%2Bby%2Bid%26rows%3D3'),
	(13, '"analytics"."top_order"', 'key=&method=3d835420695fb947212ac8e35842d4e2&query=b64ab703c2309d185eb4c79f80d28e0e&rows=1&since=2&source.shop.raw.orders=digest%3D13519407973432100261&version=2'),
	(15, '"analytics"."daily"', 'built+from=67b7cadf87fbbee695e97e6ab94feda7&finished+until=2024-01-03T00%3A00%3A00Z&last+seen=67b7cadf87fbbee695e97e6ab94feda7'),
	(16, '"analytics"."by_day"', 'key=day&method=58f0aff8ab18848d42f73066ecdb744b&query=7118afc31b5953af56c3c3cded67c137&rows=3&since=2&source.shop.raw.clicks=cursor%3D3%26rows%3D3&version=2'),
	(17, '"analytics"."by_country"', 'key=country&method=5aefcbc4f5f4782b11412787aae37731&query=ca6c766e6e875b686405390ea462602b&rows=2&since=2&source.shop.raw.orders=digests%3Dkept&version=2'),
	(18, '"analytics"."spend"', 'key=user_id&method=81574f6470cabe912fb51cb3d6988f1b&model.shop.paid=cursor%3D2%26rows%3D3&query=055320cd8ab5ab33da3dcdf91109ff76&rows=2&since=1&version=2'),
	(19, '"analytics"."big_spenders"', 'key=user_id&method=18b86edd27efbf4df30d2eec56dd7c7c&model.shop.spend=version%3D2&query=8c860175997f05f4cf2d5a770fb3dc13&rows=2&since=2&version=2');
INSERT INTO analytics__state.track_1d4ee75ef29f_40ea5c93 VALUES
	(2, 'ann');
INSERT INTO analytics__state.track_93c5804ea37c_3347f9a0 VALUES
	(2, 'US', 20.00, '2024-01-01 09:00:00'),
	(1, 'DE', 11.00, '2024-01-03 08:00:00');
INSERT INTO analytics__state.track_bc5fe8152033_b8c34c3b VALUES
	('DE', 8016889282584878849),
	('US', 5502518690847221412);
INSERT INTO analytics_marts.regions VALUES
	('eu', 1),
	('na', 1);
INSERT INTO history.stamped VALUES
	(2, 'US', 20.00, '2024-01-01 09:00:00', 'f1a455a780e5a566b6a5caac213d5809', '2024-01-01 09:00:00', '2024-01-01 09:00:00', NULL),
	(3, 'US', 30.00, '2024-01-01 10:00:00', '920579bb07cf3c9e52279f237ff6aedb', '2024-01-01 10:00:00', '2024-01-01 10:00:00', NULL),
	(1, 'DE', 10.00, '2024-01-01 08:00:00', '76005b613bcaa4a954ddf6bf32d7d699', '2024-01-01 08:00:00', '2024-01-01 08:00:00', '2024-01-03 08:00:00'),
	(1, 'DE', 11.00, '2024-01-03 08:00:00', '48f65e77dfac0e231bfb4ba7f76cad51', '2024-01-03 08:00:00', '2024-01-03 08:00:00', NULL);
INSERT INTO raw.clicks VALUES
	(1, '2024-01-01 08:00:00'),
	(2, '2024-01-02 08:00:00'),
	(3, '2024-01-03 08:00:00');
INSERT INTO raw.events VALUES
	('ann', 1.50, 1, '2026-12-26 09:03:36.688', 'landing/1.csv', 2, 'event_files', '42-01f269ac2c233e79'),
	('bob', 2.00, 1, '2026-12-26 09:03:36.688', 'landing/1.csv', 3, 'event_files', '42-01f269ac2c233e79'),
	('ann', 1.00, 2, '2026-12-26 09:03:57.744', 'landing/2.csv', 2, 'event_files', '24-47a59d1d3c2793c3');
INSERT INTO raw.events__quarantine VALUES
	(1, '2026-12-26 09:03:36.688', 'landing/1.csv', 4, 'event_files', '42-01f269ac2c233e79', '''many'' in column amount is not a number with ''.'' before its decimals', 'bob,many', 2);
INSERT INTO raw.orders VALUES
	(2, 'US', 20.00, '2024-01-01 09:00:00'),
	(1, 'DE', 11.00, '2024-01-03 08:00:00');
CREATE INDEX wh_ix_40d8b90d00a734ee9c30 ON analytics.by_day USING btree (day);
CREATE INDEX wh_ix_7cdb18bf47a33f318454 ON analytics.spend USING btree (user_id);
CREATE INDEX wh_ix_8225878f528f3e84b3e8 ON analytics.big_spenders USING btree (user_id);
CREATE INDEX wh_ix_c890ad2561443f86a34d ON analytics.by_country USING btree (country);
CREATE INDEX wh_ix_da7b7a1aed123c2fac40 ON analytics.merged USING btree (country);
CREATE UNIQUE INDEX wh_ix_94328769243838a9aab6 ON analytics_marts.regions USING btree (region);
CREATE INDEX wh_ix_05d652de2f2d3a289f61 ON raw.events USING btree (_load_id);
