CREATE SCHEMA analytics;
CREATE SCHEMA analytics__state;
CREATE SCHEMA analytics_dbt_test__audit;
CREATE SCHEMA analytics_marts;
CREATE SCHEMA history;
CREATE SCHEMA raw;
CREATE TABLE analytics.appended(analytics_orders BIGINT, counted TIMESTAMP);
INSERT INTO analytics."appended" VALUES
	('3', '2024-01-02 12:00:00'),
	('3', '2024-01-03 12:00:00');
CREATE TABLE analytics.big_spenders(user_id VARCHAR, big BOOLEAN);
INSERT INTO analytics."big_spenders" VALUES
	('bob', 'false'),
	('ann', 'true');
CREATE TABLE analytics.by_country(country VARCHAR, total DECIMAL(38,2), changed TIMESTAMP, size DOUBLE, ids INTEGER[]);
INSERT INTO analytics."by_country" VALUES
	('US', '20.00', '2024-01-01 09:00:00', '1.0', '[2]'),
	('DE', '11.00', '2024-01-03 08:00:00', '1.0', '[1]');
CREATE TABLE analytics.by_day("day" DATE, clicks BIGINT);
INSERT INTO analytics."by_day" VALUES
	('2024-01-01', '1'),
	('2024-01-02', '1'),
	('2024-01-03', '1');
CREATE TABLE analytics.checked(id INTEGER, country VARCHAR, total DECIMAL(10,2), changed TIMESTAMP, dbt_scd_id VARCHAR, dbt_updated_at TIMESTAMP, dbt_valid_from TIMESTAMP, dbt_valid_to TIMESTAMP, dbt_is_deleted VARCHAR);
INSERT INTO analytics."checked" VALUES
	('1', 'DE', '10.00', '2024-01-01 08:00:00', '8125df6609dc91d8ff510d6d3fb0ab54', '2024-01-02 12:00:00', '2024-01-02 12:00:00', '2024-01-03 12:00:00', 'False'),
	('2', 'US', '20.00', '2024-01-01 09:00:00', '8314ce6d444b406abe3a4f242ec624f8', '2024-01-02 12:00:00', '2024-01-02 12:00:00', NULL, 'False'),
	('3', 'US', '30.00', '2024-01-01 10:00:00', '141cf7578b5f624346df3bd909d2b94e', '2024-01-02 12:00:00', '2024-01-02 12:00:00', '2024-01-03 12:00:00', 'False'),
	('1', 'DE', '11.00', '2024-01-03 08:00:00', '28b06c77b8b329364bb6316ebdfb3c41', '2024-01-03 12:00:00', '2024-01-03 12:00:00', NULL, 'False'),
	('3', 'US', '30.00', '2024-01-01 10:00:00', '55137d2019663f1667e48004519b8380', '2024-01-03 12:00:00', '2024-01-03 12:00:00', NULL, 'True');
CREATE TABLE analytics.click_log(id INTEGER);
INSERT INTO analytics."click_log" VALUES
	('1'),
	('2'),
	('3');
CREATE TABLE analytics.countries(country VARCHAR, region VARCHAR);
INSERT INTO analytics."countries" VALUES
	('DE', 'eu'),
	('US', 'na');
CREATE TABLE analytics.daily(id INTEGER, seen TIMESTAMP);
INSERT INTO analytics."daily" VALUES
	('1', '2024-01-01 08:00:00'),
	('2', '2024-01-02 08:00:00'),
	('3', '2024-01-03 08:00:00');
CREATE TABLE analytics.merged(id INTEGER, country VARCHAR, total DECIMAL(10,2), changed TIMESTAMP);
INSERT INTO analytics."merged" VALUES
	('2', 'US', '20.00', '2024-01-01 09:00:00'),
	('3', 'US', '30.00', '2024-01-01 10:00:00'),
	('1', 'DE', '11.00', '2024-01-03 08:00:00');
CREATE TABLE analytics.order_log(id INTEGER, total DECIMAL(10,2), change VARCHAR);
INSERT INTO analytics."order_log" VALUES
	('1', '10.00', 'INSERT'),
	('2', '20.00', 'INSERT'),
	('3', '30.00', 'INSERT'),
	('1', '11.00', 'INSERT'),
	('1', '10.00', 'DELETE'),
	('3', '30.00', 'DELETE');
CREATE TABLE analytics.spend(user_id VARCHAR, amount DECIMAL(38,2));
INSERT INTO analytics."spend" VALUES
	('bob', '2.00'),
	('ann', '2.50');
CREATE TABLE analytics.top_order(id INTEGER);
INSERT INTO analytics."top_order" VALUES
	('2');
CREATE TABLE analytics__state.layout("version" INTEGER);
INSERT INTO analytics__state."layout" VALUES
	('1');
CREATE TABLE analytics__state.loads_raw_events_ce92d20f(entry_number BIGINT, last_load_id BIGINT, pipe VARCHAR, origin VARCHAR, origin_version VARCHAR, stamp VARCHAR, next_position BIGINT, status VARCHAR);
INSERT INTO analytics__state."loads_raw_events_ce92d20f" VALUES
	('1', '1', 'event_files', 'landing/1.csv', '42-01f269ac2c233e79', '42 2026-12-26T09:02:23.974504214Z', '5', 'KEPT'),
	('2', '2', 'event_files', 'landing/2.csv', '24-47a59d1d3c2793c3', '24 2026-12-26T09:02:54.644481019Z', '3', 'KEPT');
CREATE TABLE analytics__state.node_runs(run_number BIGINT, project VARCHAR, goal VARCHAR, arguments VARCHAR, node_id VARCHAR, kind VARCHAR, status VARCHAR, started_at TIMESTAMP, millis BIGINT, row_count BIGINT, detail VARCHAR, fingerprint VARCHAR);
INSERT INTO analytics__state."node_runs" VALUES
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.order_log', 'incremental', 'success', '2026-12-26 09:02:51.002163', '551', '3', 'first build', '70215b3f2a90ef2ac98387304a24ffc7'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'seed.shop.countries', 'seed', 'success', '2026-12-26 09:02:50.997871', '757', '2', '', '25e54d0f738bd3dd815e95b5081fc4ec'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'snapshot.shop.stamped', 'snapshot', 'success', '2026-12-26 09:02:51.587485', '194', '3', '3 new, 0 changed, 0 deleted', '943a08d269c48841589744269ef2ee7b'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.click_log', 'incremental', 'success', '2026-12-26 09:02:51.792308', '142', '2', 'first build', 'abde1b720c5d61057ceed4bd036e7d9d'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.top_order', 'dynamic', 'success', '2026-12-26 09:02:51.009051', '1135', '1', 'full: first build', '6b6dd86348ea4dc37bbee625f372d6bb'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.by_day', 'dynamic', 'success', '2026-12-26 09:02:51.760801', '577', '2', 'full: first build', '397d43f841f986aaaa437bf9363fd4f8'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.daily', 'incremental', 'success', '2026-12-26 09:02:51.943515', '488', '2', '2 batches through 2024-01-02', '6f5e061bf450ccc21f76103da3d74502'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'pipe.shop.event_files', 'pipe', 'success', '2026-12-26 09:02:50.991063', '1443', '2', '1 file loaded', 'd9c8569b3038316cf188c2115576f9fd'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'snapshot.shop.checked', 'snapshot', 'success', '2026-12-26 09:02:52.350607', '147', '3', '3 new, 0 changed, 0 deleted', 'fff260ba7423e578588291ee973e9658'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.paid', 'view', 'success', '2026-12-26 09:02:52.515574', '9', NULL, '', 'c1e53c3c174e8edaee1cc3f4e651ca18'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.by_country', 'dynamic', 'success', '2026-12-26 09:02:52.159808', '481', '2', 'full: first build', 'c5ba968b84cb0713405202605d7abf5c'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'test.shop.no_negative_totals', 'test', 'pass', '2026-12-26 09:02:52.5585', '27', NULL, '', 'dad5798ca9d9f8e3e9159fe2a4098482'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'test.shop.relationships_merged_country', 'test', 'pass', '2026-12-26 09:02:52.586512', '53', NULL, '', '7d0c37ea05768cc1def0d0e66724d44b'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'test.shop.not_null_merged_country', 'test', 'pass', '2026-12-26 09:02:52.640359', '21', NULL, '', '7f49b63194a1fcfefab6a29789181283'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.merged', 'incremental', 'success', '2026-12-26 09:02:52.438071', '277', '3', 'first build', 'fbe94271af49501e6b3f1736bae5983c'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.appended', 'incremental', 'success', '2026-12-26 09:02:52.722459', '67', '1', 'first build', '6914adf01cdd81d5ba0f2b57ae03c65c'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.spend', 'dynamic', 'success', '2026-12-26 09:02:52.529208', '284', '2', 'full: first build', 'c2cd6613163dfd059e2e1329afdfad6a'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'unit_test.shop.regions.counts_orders', 'unit test', 'pass', '2026-12-26 09:02:52.471705', '188', NULL, '', 'cf31aa1e3a5dd7722d065045742c7aae'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'test.shop.row_count_drop_regions', 'test', 'pass', '2026-12-26 09:02:52.787582', '18', NULL, '', 'd0455d99e15c012842af3088c37afa75'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'test.shop.unique_regions_region', 'test', 'pass', '2026-12-26 09:02:52.805837', '6', NULL, '', '1015ee032de433ea1f8c0c5c337bd287'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.regions', 'table', 'success', '2026-12-26 09:02:52.471029', '398', '2', '', '58c936db93affbf4901d9e9d6ec80764'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.big_spenders', 'dynamic', 'success', '2026-12-26 09:02:52.817774', '76', '2', 'full: first build', '0da469cc48266bb6401cb62eff7b319e'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.order_log', 'incremental', 'success', '2026-12-26 09:03:13.714234', '727', '3', 'append', '70215b3f2a90ef2ac98387304a24ffc7'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'seed.shop.countries', 'seed', 'success', '2026-12-26 09:03:13.703572', '910', '2', '', '25e54d0f738bd3dd815e95b5081fc4ec'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.top_order', 'dynamic', 'success', '2026-12-26 09:03:13.710117', '993', '1', 'full: it has LIMIT', '6b6dd86348ea4dc37bbee625f372d6bb'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.click_log', 'incremental', 'success', '2026-12-26 09:03:14.716411', '85', '1', 'append', 'abde1b720c5d61057ceed4bd036e7d9d'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'pipe.shop.event_files', 'pipe', 'success', '2026-12-26 09:03:13.70841', '1088', '1', '1 file loaded', 'd9c8569b3038316cf188c2115576f9fd'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'snapshot.shop.stamped', 'snapshot', 'success', '2026-12-26 09:03:14.455057', '440', '1', '0 new, 1 changed, 0 deleted', '943a08d269c48841589744269ef2ee7b'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.daily', 'incremental', 'success', '2026-12-26 09:03:14.808296', '284', '2', '2 batches through 2024-01-03', '6f5e061bf450ccc21f76103da3d74502'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.by_day', 'dynamic', 'success', '2026-12-26 09:03:14.618138', '684', '1', 'incremental by day: 1 key', '397d43f841f986aaaa437bf9363fd4f8'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'test.shop.no_negative_totals', 'test', 'pass', '2026-12-26 09:03:15.17748', '79', NULL, '', 'dad5798ca9d9f8e3e9159fe2a4098482'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'test.shop.relationships_merged_country', 'test', 'pass', '2026-12-26 09:03:15.25716', '102', NULL, '', '7d0c37ea05768cc1def0d0e66724d44b'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'test.shop.not_null_merged_country', 'test', 'pass', '2026-12-26 09:03:15.359453', '66', NULL, '', '7f49b63194a1fcfefab6a29789181283'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.merged', 'incremental', 'success', '2026-12-26 09:03:15.108758', '366', '1', 'merge', 'fbe94271af49501e6b3f1736bae5983c'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.by_country', 'dynamic', 'success', '2026-12-26 09:03:14.816519', '682', '2', 'incremental by country: 2 keys', 'c5ba968b84cb0713405202605d7abf5c'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.paid', 'view', 'success', '2026-12-26 09:03:15.499132', '16', NULL, '', 'c1e53c3c174e8edaee1cc3f4e651ca18'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.appended', 'incremental', 'success', '2026-12-26 09:03:15.511804', '99', '1', 'append', '6914adf01cdd81d5ba0f2b57ae03c65c'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'snapshot.shop.checked', 'snapshot', 'success', '2026-12-26 09:03:14.911927', '738', '2', '0 new, 1 changed, 1 deleted', 'fff260ba7423e578588291ee973e9658'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'unit_test.shop.regions.counts_orders', 'unit test', 'pass', '2026-12-26 09:03:15.3247', '194', NULL, '', 'cf31aa1e3a5dd7722d065045742c7aae'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'test.shop.row_count_drop_regions', 'test', 'pass', '2026-12-26 09:03:15.62427', '20', NULL, '', 'd0455d99e15c012842af3088c37afa75'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'test.shop.unique_regions_region', 'test', 'pass', '2026-12-26 09:03:15.645279', '15', NULL, '', '1015ee032de433ea1f8c0c5c337bd287'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.regions', 'table', 'success', '2026-12-26 09:03:15.324584', '606', '2', '', '58c936db93affbf4901d9e9d6ec80764'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.spend', 'dynamic', 'success', '2026-12-26 09:03:15.525448', '541', '1', 'incremental by user_id: 1 key', 'c2cd6613163dfd059e2e1329afdfad6a'),
	('2', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.big_spenders', 'dynamic', 'success', '2026-12-26 09:03:16.072919', '183', '1', 'incremental by user_id: 1 key', '0da469cc48266bb6401cb62eff7b319e');
CREATE TABLE analytics__state.owners(claim_number BIGINT, schema_name VARCHAR, relation_name VARCHAR, project VARCHAR, node_id VARCHAR, kind VARCHAR);
INSERT INTO analytics__state."owners" VALUES
	('1', 'raw', 'events', 'shop', 'source.shop.raw.events', 'pipe'),
	('1', 'analytics', 'countries', 'shop', 'seed.shop.countries', 'seed'),
	('1', 'analytics', 'merged', 'shop', 'model.shop.merged', 'incremental'),
	('1', 'analytics', 'appended', 'shop', 'model.shop.appended', 'incremental'),
	('1', 'analytics', 'paid', 'shop', 'model.shop.paid', 'view'),
	('1', 'analytics', 'spend', 'shop', 'model.shop.spend', 'dynamic'),
	('1', 'analytics', 'big_spenders', 'shop', 'model.shop.big_spenders', 'dynamic'),
	('1', 'analytics', 'by_country', 'shop', 'model.shop.by_country', 'dynamic'),
	('1', 'analytics', 'by_day', 'shop', 'model.shop.by_day', 'dynamic'),
	('1', 'analytics', 'click_log', 'shop', 'model.shop.click_log', 'incremental'),
	('1', 'analytics', 'daily', 'shop', 'model.shop.daily', 'incremental'),
	('1', 'analytics', 'order_log', 'shop', 'model.shop.order_log', 'incremental'),
	('1', 'analytics_marts', 'regions', 'shop', 'model.shop.regions', 'table'),
	('1', 'analytics', 'top_order', 'shop', 'model.shop.top_order', 'dynamic'),
	('1', 'analytics', 'checked', 'shop', 'snapshot.shop.checked', 'snapshot'),
	('1', 'history', 'stamped', 'shop', 'snapshot.shop.stamped', 'snapshot');
CREATE TABLE analytics__state.positions(position_number BIGINT, reader VARCHAR, "content" VARCHAR);
INSERT INTO analytics__state."positions" VALUES
	('1', '"analytics"."order_log"', 'built+from=ef2390490a590249b4ad47b05ffe02ec&last+seen=ef2390490a590249b4ad47b05ffe02ec&stream+order_changes=method%3Dsource.shop.raw.orders%2Bby%2Bcomparison'),
	('2', '"analytics"."click_log"', 'built+from=765d03772a68bb71573b3521e040a0d8&last+seen=765d03772a68bb71573b3521e040a0d8&stream+new_clicks=cursor%3D2%26method%3Dsource.shop.raw.clicks%2Bby%2Bid%26rows%3D2'),
	('5', '"analytics"."top_order"', 'key=&method=3d835420695fb947212ac8e35842d4e2&query=b64ab703c2309d185eb4c79f80d28e0e&rows=1&since=1&source.shop.raw.orders=digest%3D3379678734911056888&version=1'),
	('3', '"analytics"."daily"', 'built+from=67b7cadf87fbbee695e97e6ab94feda7&last+seen=67b7cadf87fbbee695e97e6ab94feda7'),
	('4', '"analytics"."daily"', 'built+from=67b7cadf87fbbee695e97e6ab94feda7&finished+until=2024-01-02T00%3A00%3A00Z&last+seen=67b7cadf87fbbee695e97e6ab94feda7'),
	('6', '"analytics"."by_day"', 'key=day&method=58f0aff8ab18848d42f73066ecdb744b&query=7118afc31b5953af56c3c3cded67c137&rows=2&since=1&source.shop.raw.clicks=cursor%3D2%26rows%3D2&version=1'),
	('8', '"analytics"."by_country"', 'key=country&method=33df9e353f1a42f31f611716257a1036&query=ca6c766e6e875b686405390ea462602b&rows=2&since=1&source.shop.raw.orders=digests%3Dkept&version=1'),
	('7', '"analytics"."merged"', 'built+from=ed64006e9b5adcdf45052f1370f251b1&last+seen=ed64006e9b5adcdf45052f1370f251b1'),
	('9', '"analytics"."appended"', 'built+from=3af0c88ddd4dda622a8abb63df04e2e2&last+seen=3af0c88ddd4dda622a8abb63df04e2e2'),
	('10', '"analytics"."spend"', 'key=user_id&method=5e6b82755802313ed8a0d1564f82dcc6&model.shop.paid=cursor%3D1%26rows%3D2&query=055320cd8ab5ab33da3dcdf91109ff76&rows=2&since=1&version=1'),
	('11', 'test.shop.row_count_drop_regions', 'rows=2'),
	('12', '"analytics"."big_spenders"', 'key=user_id&method=0d830d2faab50154ef7dd7a901bacb01&model.shop.spend=version%3D1&query=8c860175997f05f4cf2d5a770fb3dc13&rows=2&since=1&version=1'),
	('13', '"analytics"."top_order"', 'key=&method=3d835420695fb947212ac8e35842d4e2&query=b64ab703c2309d185eb4c79f80d28e0e&rows=1&since=2&source.shop.raw.orders=digest%3D4983587762615470341&version=2'),
	('14', '"analytics"."click_log"', 'built+from=765d03772a68bb71573b3521e040a0d8&last+seen=765d03772a68bb71573b3521e040a0d8&stream+new_clicks=cursor%3D3%26method%3Dsource.shop.raw.clicks%2Bby%2Bid%26rows%3D3'),
	('15', '"analytics"."daily"', 'built+from=67b7cadf87fbbee695e97e6ab94feda7&finished+until=2024-01-03T00%3A00%3A00Z&last+seen=67b7cadf87fbbee695e97e6ab94feda7'),
	('16', '"analytics"."by_day"', 'key=day&method=58f0aff8ab18848d42f73066ecdb744b&query=7118afc31b5953af56c3c3cded67c137&rows=3&since=2&source.shop.raw.clicks=cursor%3D3%26rows%3D3&version=2'),
	('17', '"analytics"."by_country"', 'key=country&method=33df9e353f1a42f31f611716257a1036&query=ca6c766e6e875b686405390ea462602b&rows=2&since=2&source.shop.raw.orders=digests%3Dkept&version=2'),
	('18', '"analytics"."spend"', 'key=user_id&method=5e6b82755802313ed8a0d1564f82dcc6&model.shop.paid=cursor%3D2%26rows%3D3&query=055320cd8ab5ab33da3dcdf91109ff76&rows=2&since=1&version=2'),
	('19', '"analytics"."big_spenders"', 'key=user_id&method=0d830d2faab50154ef7dd7a901bacb01&model.shop.spend=version%3D2&query=8c860175997f05f4cf2d5a770fb3dc13&rows=2&since=2&version=2');
CREATE TABLE analytics__state.track_1d4ee75ef29f_40ea5c93("version" BIGINT, k VARCHAR);
INSERT INTO analytics__state."track_1d4ee75ef29f_40ea5c93" VALUES
	('2', 'ann');
CREATE TABLE analytics__state.track_93c5804ea37c_3347f9a0(id INTEGER, country VARCHAR, total DECIMAL(10,2), changed TIMESTAMP);
INSERT INTO analytics__state."track_93c5804ea37c_3347f9a0" VALUES
	('1', 'DE', '11.00', '2024-01-03 08:00:00'),
	('2', 'US', '20.00', '2024-01-01 09:00:00');
CREATE TABLE analytics__state.track_bc5fe8152033_b8c34c3b(k VARCHAR, digest UBIGINT);
INSERT INTO analytics__state."track_bc5fe8152033_b8c34c3b" VALUES
	('DE', '18113832156512345348'),
	('US', '13523424729541132516');
CREATE TABLE analytics_dbt_test__audit.not_null_merged_country(id INTEGER, country VARCHAR, total DECIMAL(10,2), changed TIMESTAMP);
CREATE TABLE analytics_marts.regions(region VARCHAR, orders BIGINT);
INSERT INTO analytics_marts."regions" VALUES
	('eu', '1'),
	('na', '1');
CREATE TABLE history.stamped(id INTEGER, country VARCHAR, total DECIMAL(10,2), changed TIMESTAMP, dbt_scd_id VARCHAR, dbt_updated_at TIMESTAMP, dbt_valid_from TIMESTAMP, dbt_valid_to TIMESTAMP);
INSERT INTO history."stamped" VALUES
	('1', 'DE', '10.00', '2024-01-01 08:00:00', '76005b613bcaa4a954ddf6bf32d7d699', '2024-01-01 08:00:00', '2024-01-01 08:00:00', '2024-01-03 08:00:00'),
	('2', 'US', '20.00', '2024-01-01 09:00:00', 'f1a455a780e5a566b6a5caac213d5809', '2024-01-01 09:00:00', '2024-01-01 09:00:00', NULL),
	('3', 'US', '30.00', '2024-01-01 10:00:00', '920579bb07cf3c9e52279f237ff6aedb', '2024-01-01 10:00:00', '2024-01-01 10:00:00', NULL),
	('1', 'DE', '11.00', '2024-01-03 08:00:00', '48f65e77dfac0e231bfb4ba7f76cad51', '2024-01-03 08:00:00', '2024-01-03 08:00:00', NULL);
CREATE TABLE raw.clicks(id INTEGER, seen TIMESTAMP);
INSERT INTO raw."clicks" VALUES
	('1', '2024-01-01 08:00:00'),
	('2', '2024-01-02 08:00:00'),
	('3', '2024-01-03 08:00:00');
CREATE TABLE raw.events(user_id VARCHAR, amount DECIMAL(10,2), _load_id BIGINT, _loaded_at TIMESTAMP, _origin VARCHAR, _position BIGINT, _pipe VARCHAR, _origin_version VARCHAR);
INSERT INTO raw."events" VALUES
	('bob', '2.00', '1', '2026-12-26 09:02:41.641', 'landing/1.csv', '3', 'event_files', '42-01f269ac2c233e79'),
	('ann', '1.50', '1', '2026-12-26 09:02:41.641', 'landing/1.csv', '2', 'event_files', '42-01f269ac2c233e79'),
	('ann', '1.00', '2', '2026-12-26 09:03:05.987', 'landing/2.csv', '2', 'event_files', '24-47a59d1d3c2793c3');
CREATE TABLE raw.events__quarantine(_load_id BIGINT, _loaded_at TIMESTAMP, _origin VARCHAR, _position BIGINT, _pipe VARCHAR, _origin_version VARCHAR, _reason VARCHAR, _record VARCHAR, _rows_landed BIGINT);
INSERT INTO raw."events__quarantine" VALUES
	('1', '2026-12-26 09:02:41.641', 'landing/1.csv', '4', 'event_files', '42-01f269ac2c233e79', '''many'' in column amount is not a number with ''.'' before its decimals', 'bob,many', '2');
CREATE TABLE raw.orders(id INTEGER, country VARCHAR, total DECIMAL(10,2), changed TIMESTAMP);
INSERT INTO raw."orders" VALUES
	('1', 'DE', '11.00', '2024-01-03 08:00:00'),
	('2', 'US', '20.00', '2024-01-01 09:00:00');
CREATE VIEW analytics.paid AS SELECT user_id, amount FROM raw.events WHERE (amount > 0);
CREATE INDEX wh_ix_da7b7a1aed123c2fac40 ON analytics.merged(country);
CREATE UNIQUE INDEX wh_ix_94328769243838a9aab6 ON analytics_marts.regions(region);
