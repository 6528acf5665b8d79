CREATE SCHEMA analytics;
CREATE SCHEMA analytics__state;
CREATE SCHEMA depot;
CREATE SCHEMA depot__state;
CREATE SCHEMA depot_history;
CREATE SCHEMA pr;
CREATE SCHEMA pr__state;
CREATE SCHEMA raw;
CREATE MACRO taxed(x) AS x * 2;
CREATE TABLE analytics.best(amount INTEGER);
INSERT INTO analytics."best" VALUES
	('9');
CREATE TABLE analytics.by_town(town VARCHAR, amount HUGEINT, amounts BIGINT);
INSERT INTO analytics."by_town" VALUES
	('Oslo', '39', '5'),
	('Bodo', '38', '5');
CREATE TABLE analytics.named_directly(sales BIGINT);
INSERT INTO analytics."named_directly" VALUES
	('25');
CREATE TABLE analytics.paid(id INTEGER, shop INTEGER, amount INTEGER);
INSERT INTO analytics."paid" VALUES
	('1', '2', '1'),
	('2', '1', '2'),
	('3', '2', '3'),
	('4', '1', '4'),
	('6', '1', '1'),
	('7', '2', '2'),
	('8', '1', '3'),
	('9', '2', '4'),
	('11', '2', '1'),
	('12', '1', '2'),
	('13', '2', '3'),
	('14', '1', '4'),
	('16', '1', '1'),
	('17', '2', '2'),
	('18', '1', '3'),
	('19', '2', '4'),
	('21', '2', '1'),
	('22', '1', '2'),
	('23', '2', '3'),
	('24', '1', '4'),
	('26', '1', '1'),
	('27', '2', '2'),
	('28', '1', '3'),
	('29', '2', '4'),
	('31', '1', '9'),
	('32', '2', '8');
CREATE TABLE analytics.price_days("day" DATE, prices BIGINT);
INSERT INTO analytics."price_days" VALUES
	('2024-01-03', '1');
CREATE TABLE analytics.price_history(id INTEGER, price INTEGER, changed TIMESTAMP WITH TIME ZONE, dbt_scd_id VARCHAR, dbt_updated_at TIMESTAMP, dbt_valid_from TIMESTAMP, dbt_valid_to TIMESTAMP);
INSERT INTO analytics."price_history" VALUES
	('1', '10', '2024-01-01 20:00:00+00', '8739a2869cb3712ad96ec5281fd2e959', '2024-01-01 15:00:00', '2024-01-01 15:00:00', '2024-01-02 15:00:00'),
	('1', '11', '2024-01-02 20:00:00+00', '396294cea58583d4efd0c25d01d328e6', '2024-01-02 15:00:00', '2024-01-02 15:00:00', NULL);
CREATE TABLE analytics.sale_log(id INTEGER, amount INTEGER);
INSERT INTO analytics."sale_log" VALUES
	('1', '1'),
	('2', '2'),
	('3', '3'),
	('4', '4'),
	('5', '0'),
	('6', '1'),
	('7', '2'),
	('8', '3'),
	('9', '4'),
	('10', '0'),
	('11', '1'),
	('12', '2'),
	('13', '3'),
	('14', '4'),
	('15', '0'),
	('16', '1'),
	('17', '2'),
	('18', '3'),
	('19', '4'),
	('20', '0'),
	('21', '1'),
	('22', '2'),
	('23', '3'),
	('24', '4'),
	('25', '0'),
	('26', '1'),
	('27', '2'),
	('28', '3'),
	('29', '4'),
	('30', '0'),
	('31', '9'),
	('32', '8');
CREATE TABLE analytics.takings(id INTEGER, gross INTEGER);
INSERT INTO analytics."takings" VALUES
	('1', '2'),
	('2', '4'),
	('3', '6'),
	('4', '8'),
	('6', '2'),
	('7', '4'),
	('8', '6'),
	('9', '8'),
	('11', '2'),
	('12', '4'),
	('13', '6'),
	('14', '8'),
	('16', '2'),
	('17', '4'),
	('18', '6'),
	('19', '8'),
	('21', '2'),
	('22', '4'),
	('23', '6'),
	('24', '8'),
	('26', '2'),
	('27', '4'),
	('28', '6'),
	('29', '8'),
	('31', '18'),
	('32', '16');
CREATE TABLE analytics__state.definitions(node_id VARCHAR, fingerprint VARCHAR, "content" VARCHAR);
INSERT INTO analytics__state."definitions" VALUES
	('model.shop.paid', 'efd7d6bd2c67218face45c0241acc5cc', 'config=kind%3Ddynamic&deciding=&inputs=source.shop.raw.sales%3D%2522raw%2522.%2522sales%2522&query+0=select+id%2C+shop%2C+amount+from+%22source.shop.raw.sales%22+where+amount+%3E+0&settings=8394b3ec746afb224196699d49fd3f1b&shaped+by+hooks=&sql=f1e57c8d2d4957d4550b06fc03e9f5ff&verbatim=true'),
	('model.shop.best', '158bad901a65c14e71b6194dc24a459d', 'config=kind%3Ddynamic&deciding=&inputs=model.shop.paid%3D&query+0=select+max%28amount%29+as+amount+from+%22model.shop.paid%22&settings=8394b3ec746afb224196699d49fd3f1b&shaped+by+hooks=&sql=9ab0d847310db1cbf0ebaa111a7a9220&verbatim=true'),
	('model.shop.open_shops', '0b6602c4be010c4288a2376adde74c43', 'config=kind%3Dview&deciding=&inputs=source.shop.raw.shops%3D%2522raw%2522.%2522shops%2522&query+0=select+id%2C+town+from+%22source.shop.raw.shops%22+where+town+is+not+null&settings=bc894abb5d825d883dee1bd70cc1eced&shaped+by+hooks=&sql=1cf1b856d2d13b4d521c51aae35e2316&verbatim=true'),
	('model.shop.by_town', '13779112dd0929181df029de173b2589', 'config=kind%3Ddynamic&deciding=&inputs=model.shop.open_shops%3D%26model.shop.paid%3D&query+0=select+s.town%2C+sum%28p.amount%29+as+amount%2C+count%28distinct+p.amount%29+as+amounts%0Afrom+%22model.shop.paid%22+as+p+join+%22model.shop.open_shops%22+as+s+on+s.id+%3D+p.shop%0Agroup+by+s.town&settings=8394b3ec746afb224196699d49fd3f1b&shaped+by+hooks=&sql=3074def5698cdda9dcf95dfa6b9b75d1&verbatim=true'),
	('model.shop.price_days', 'edf6321256aba9737c5c31418acc6df9', 'config=hooks%3Dset%2Btime%2Bzone%2B%2527Asia%252FTokyo%2527%26kind%3Ddynamic&deciding=&inputs=source.shop.raw.prices%3D%2522raw%2522.%2522prices%2522&query+0=select+cast%28changed+as+date%29+as+day%2C+count%28*%29+as+prices+from+%22source.shop.raw.prices%22+as+%22prices%22+group+by+1&settings=3c7471892d82413c83ed2bddaeff5d14&shaped+by+hooks=true&sql=bef8a1d025b470bec5be3ffb2911ba3f&verbatim=true'),
	('model.shop.receipts', '8d719038140889849c092e0dde245cae', 'config=kind%3Dincremental%26on_logic_change%3Drebuild%26unique_key%3Did&deciding=id%3Dtrue&inputs=model.shop.paid%3D&query+0=select+id%2C+taxed%28amount%29+as+gross+from+%22model.shop.paid%22&query+1=select+id%2C+taxed%28amount%29+as+gross+from+%22model.shop.paid%22%0A+where+id+%3E+%28select+max%28id%29+from+%22%24%7Bthis%7D%22%29&settings=e571c34b8c402c442a5ef9953285fd38&shaped+by+hooks=&sql=21883d032114bea10637ce9434a204fb&verbatim=true'),
	('model.shop.sale_log', '8b61c6907cc7eaa7162f6d35aeaee91c', 'config=kind%3Dincremental%26mode%2Bof%2Bnew_sales%3Dappend_only&deciding=&inputs=source.shop.raw.sales%3D%2522raw%2522.%2522sales%2522&query+0=select+id%2C+amount+from+%28select+*%2C+%27change%27+as+__change_type+from+%22source.shop.raw.sales%22%29+as+__input_0&settings=2481bb0eea50ac06d6c3c8926fd35e9f&shaped+by+hooks=&sql=f38edd4162f83ef919c146ba29b8db3f&verbatim=true'),
	('snapshot.shop.price_history', 'e0d4a85fccf8adc2c256504b685009f6', 'config=hooks%3Dset%2Btime%2Bzone%2B%2527America%252FNew_York%2527%26kind%3Dsnapshot%26strategy%3Dtimestamp%26unique_key%3Did%26updated_at%3Dchanged&deciding=changed%3Dtrue%26id%3Dtrue&inputs=source.shop.raw.prices%3D%2522raw%2522.%2522prices%2522&query+0=select+*+from+%22source.shop.raw.prices%22&settings=7c4c9ad262661df81021b3abe9ce7acf&shaped+by+hooks=true&sql=9958dbbd24fafee8c2a7aa9b580e546e&verbatim=true'),
	('model.shop.named_directly', '823ef3dc7c0e174a6c95e613e8b68e34', 'config=kind%3Dtable&deciding=&inputs=&query+0=select+count%28*%29+as+sales+from+analytics.paid&settings=a2b000989803e63843a07db9d27f15d7&shaped+by+hooks=&sql=c73e6d5814b77da272141e89f2056694&verbatim=true'),
	('model.shop.takings', '0439478f43ec08cb7a671b08650c38ae', 'config=kind%3Dincremental%26on_logic_change%3Drebuild%26unique_key%3Did&deciding=id%3Dtrue&inputs=model.shop.paid%3D&query+0=select+id%2C+taxed%28amount%29+as+gross+from+%22model.shop.paid%22&query+1=select+id%2C+taxed%28amount%29+as+gross+from+%22model.shop.paid%22%0A+where+id+%3E+%28select+max%28id%29+from+%22%24%7Bthis%7D%22%29&settings=e571c34b8c402c442a5ef9953285fd38&shaped+by+hooks=&sql=31be9f654812cee2b07247dd13180bf8&verbatim=true');
CREATE TABLE analytics__state.layout("version" INTEGER);
INSERT INTO analytics__state."layout" VALUES
	('1');
CREATE TABLE analytics__state.loads_raw_visits_52bdf1a5(entry_number BIGINT, last_load_id BIGINT, pipe VARCHAR, origin VARCHAR, origin_version VARCHAR, stamp VARCHAR, next_position BIGINT, status VARCHAR);
INSERT INTO analytics__state."loads_raw_visits_52bdf1a5" VALUES
	('998', '1', 'visit_files', 'landing/2.csv', '16-0697ba1d506101c6', '16 2026-12-31T02:43:09.740438949Z', '3', 'KEPT'),
	('999', '1', 'visit_files', 'landing/1.csv', '16-50529bbd69f9fdeb', '16 1970-01-01T00:00:01Z', '3', 'KEPT'),
	('1000', '2', 'visit_files', 'landing/3.csv', '16-7717ab535bcf9f69', '16 2026-12-31T02:43:17.037997172Z', '3', 'KEPT');
CREATE TABLE analytics__state.node_runs(run_number BIGINT, project VARCHAR, goal VARCHAR, arguments VARCHAR, node_id VARCHAR, kind VARCHAR, status VARCHAR, started_at TIMESTAMP, millis BIGINT, row_count BIGINT, detail VARCHAR, fingerprint VARCHAR);
INSERT INTO analytics__state."node_runs" VALUES
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.open_shops', 'view', 'success', '2026-12-31 02:43:12.091756', '46', NULL, '', '0b6602c4be010c4288a2376adde74c43'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.named_directly', 'table', 'error', '2026-12-31 02:43:12.090204', '50', NULL, '
models/named_directly.sql:2: Catalog Error: Table with name paid does not exist!
    Did you mean "pg_catalog.pg_index"?
  in the compiled SQL:
  >   1 | select count(*) as sales from analytics.paid', '823ef3dc7c0e174a6c95e613e8b68e34'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.sale_log', 'incremental', 'success', '2026-12-31 02:43:12.143301', '84', '30', 'first build', '8b61c6907cc7eaa7162f6d35aeaee91c'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'snapshot.shop.price_history', 'snapshot', 'success', '2026-12-31 02:43:12.229683', '29', '1', '1 new, 0 changed, 0 deleted', 'e0d4a85fccf8adc2c256504b685009f6'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'pipe.shop.visit_files', 'pipe', 'success', '2026-12-31 02:43:12.088735', '279', '2', '2 files loaded', '52900e97d1879dacb359fd5f48488417'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.paid', 'dynamic', 'success', '2026-12-31 02:43:12.094577', '278', '24', 'full: first build', 'efd7d6bd2c67218face45c0241acc5cc'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.price_days', 'dynamic', 'success', '2026-12-31 02:43:12.143579', '239', '1', 'full: first build', 'edf6321256aba9737c5c31418acc6df9'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.receipts', 'incremental', 'success', '2026-12-31 02:43:12.380386', '22', '24', 'first build', '8d719038140889849c092e0dde245cae'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.best', 'dynamic', 'success', '2026-12-31 02:43:12.378528', '61', '1', 'full: first build', '158bad901a65c14e71b6194dc24a459d'),
	('1', 'shop', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.shop.by_town', 'dynamic', 'success', '2026-12-31 02:43:12.379985', '117', '2', 'full: first build', '13779112dd0929181df029de173b2589'),
	('2', 'shop', 'ingest', '', 'pipe.shop.visit_files', 'pipe', 'success', '2026-12-31 02:43:16.755998', '92', '0', 'nothing new', '52900e97d1879dacb359fd5f48488417'),
	('3', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.open_shops', 'view', 'success', '2026-12-31 02:43:19.072237', '34', NULL, '', '0b6602c4be010c4288a2376adde74c43'),
	('3', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.named_directly', 'table', 'success', '2026-12-31 02:43:19.070856', '47', '1', '', '823ef3dc7c0e174a6c95e613e8b68e34'),
	('3', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.sale_log', 'incremental', 'success', '2026-12-31 02:43:19.110375', '97', '1', 'append', '8b61c6907cc7eaa7162f6d35aeaee91c'),
	('3', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'pipe.shop.visit_files', 'pipe', 'success', '2026-12-31 02:43:19.070832', '230', '1', '1 file loaded', '52900e97d1879dacb359fd5f48488417'),
	('3', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'snapshot.shop.price_history', 'snapshot', 'success', '2026-12-31 02:43:19.208658', '93', '1', '0 new, 1 changed, 0 deleted', 'e0d4a85fccf8adc2c256504b685009f6'),
	('3', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.paid', 'dynamic', 'success', '2026-12-31 02:43:19.072936', '242', '1', 'incremental: 1 row added, 0 removed', 'efd7d6bd2c67218face45c0241acc5cc'),
	('3', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.price_days', 'dynamic', 'success', '2026-12-31 02:43:19.122677', '300', '1', 'incremental by day: 2 keys', 'edf6321256aba9737c5c31418acc6df9'),
	('3', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.best', 'dynamic', 'success', '2026-12-31 02:43:19.318889', '172', '1', 'incremental: 1 group', '158bad901a65c14e71b6194dc24a459d'),
	('3', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.takings', 'incremental', 'success', '2026-12-31 02:43:19.325938', '188', '1', 'renamed from receipts; merge', '0439478f43ec08cb7a671b08650c38ae'),
	('3', 'shop', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.shop.by_town', 'dynamic', 'success', '2026-12-31 02:43:19.318897', '228', '2', 'full: so much changed that a rebuild is cheaper', '13779112dd0929181df029de173b2589'),
	('4', 'shop', 'build', 'asOf=2024-01-03T14%3A00%3A00Z', 'model.shop.open_shops', 'view', 'success', '2026-12-31 02:43:24.358596', '38', NULL, '', '0b6602c4be010c4288a2376adde74c43'),
	('4', 'shop', 'build', 'asOf=2024-01-03T14%3A00%3A00Z', 'model.shop.named_directly', 'table', 'success', '2026-12-31 02:43:24.356593', '40', '1', '', '823ef3dc7c0e174a6c95e613e8b68e34'),
	('4', 'shop', 'build', 'asOf=2024-01-03T14%3A00%3A00Z', 'model.shop.sale_log', 'incremental', 'success', '2026-12-31 02:43:24.400661', '66', '1', 'append', '8b61c6907cc7eaa7162f6d35aeaee91c'),
	('4', 'shop', 'build', 'asOf=2024-01-03T14%3A00%3A00Z', 'pipe.shop.visit_files', 'pipe', 'success', '2026-12-31 02:43:24.356603', '131', '0', 'nothing new', '52900e97d1879dacb359fd5f48488417'),
	('4', 'shop', 'build', 'asOf=2024-01-03T14%3A00%3A00Z', 'model.shop.price_days', 'dynamic', 'success', '2026-12-31 02:43:24.403126', '136', '0', 'unchanged', 'edf6321256aba9737c5c31418acc6df9'),
	('4', 'shop', 'build', 'asOf=2024-01-03T14%3A00%3A00Z', 'snapshot.shop.price_history', 'snapshot', 'success', '2026-12-31 02:43:24.468506', '75', '0', '0 new, 0 changed, 0 deleted', 'e0d4a85fccf8adc2c256504b685009f6'),
	('4', 'shop', 'build', 'asOf=2024-01-03T14%3A00%3A00Z', 'model.shop.paid', 'dynamic', 'success', '2026-12-31 02:43:24.358671', '197', '1', 'incremental: 1 row added, 0 removed', 'efd7d6bd2c67218face45c0241acc5cc'),
	('4', 'shop', 'build', 'asOf=2024-01-03T14%3A00%3A00Z', 'model.shop.takings', 'incremental', 'success', '2026-12-31 02:43:24.557216', '12', '1', 'merge', '0439478f43ec08cb7a671b08650c38ae'),
	('4', 'shop', 'build', 'asOf=2024-01-03T14%3A00%3A00Z', 'model.shop.by_town', 'dynamic', 'success', '2026-12-31 02:43:24.557214', '134', '1', 'incremental by town: 1 key', '13779112dd0929181df029de173b2589');
CREATE TABLE analytics__state.owners(claim_number BIGINT, schema_name VARCHAR, relation_name VARCHAR, project VARCHAR, node_id VARCHAR, kind VARCHAR);
INSERT INTO analytics__state."owners" VALUES
	('1', 'raw', 'visits', 'shop', 'source.shop.raw.visits', 'pipe'),
	('1', 'analytics', 'paid', 'shop', 'model.shop.paid', 'dynamic'),
	('1', 'analytics', 'best', 'shop', 'model.shop.best', 'dynamic'),
	('1', 'analytics', 'open_shops', 'shop', 'model.shop.open_shops', 'view'),
	('1', 'analytics', 'by_town', 'shop', 'model.shop.by_town', 'dynamic'),
	('1', 'analytics', 'named_directly', 'shop', 'model.shop.named_directly', 'table'),
	('1', 'analytics', 'price_days', 'shop', 'model.shop.price_days', 'dynamic'),
	('1', 'analytics', 'receipts', 'shop', 'model.shop.receipts', 'incremental'),
	('1', 'analytics', 'sale_log', 'shop', 'model.shop.sale_log', 'incremental'),
	('1', 'analytics', 'price_history', 'shop', 'snapshot.shop.price_history', 'snapshot'),
	('2', 'analytics', 'takings', 'shop', 'model.shop.takings', 'incremental'),
	('3', 'analytics', 'takings', 'shop', 'model.shop.takings', 'incremental'),
	('4', 'analytics', 'receipts', '', '', '');
CREATE TABLE analytics__state.positions(position_number BIGINT, reader VARCHAR, "content" VARCHAR);
INSERT INTO analytics__state."positions" VALUES
	('1', '"analytics"."sale_log"', 'built+from=f38edd4162f83ef919c146ba29b8db3f&last+seen=f38edd4162f83ef919c146ba29b8db3f&stream+new_sales=cursor%3D30%26method%3Dsource.shop.raw.sales%2Bby%2Bid%26rows%3D30&versions=model.shop.sale_log%3D8b61c6907cc7eaa7162f6d35aeaee91c%26own%2Bid%3Dmodel.shop.sale_log'),
	('2', '"analytics"."paid"', 'design=cdb31f8f65a11f902f6b8d3b91d1affc&hooked=&key=id&logged+rows=0&query=f1e57c8d2d4957d4550b06fc03e9f5ff&rows=24&rows+since=1&source.shop.raw.sales=cursor%3D30%26digest%3D13752271419893317064%26method%3Dcursor%2Bf3f967b4447082d5cad85e3f9b6b3b7e%26rows%3D30%26snapshot%3D%26storage%3D&version=1'),
	('3', '"analytics"."price_days"', 'design=98d1e3511004c5d116a5c923ff8f435d&hooked=true&key=day&logged+rows=0&query=bef8a1d025b470bec5be3ffb2911ba3f&rows=1&rows+since=1&source.shop.raw.prices=digest%3D13172225879221572193%26method%3Dcompare%2Bd86f3744861de5ac2b2a2e04880392bb%26rows%3D1%26snapshot%3D%26storage%3D&stage+0=index%3D%26rows%3D1&stage+1=index%3D%26rows%3D1&version=1'),
	('4', '"analytics"."receipts"', 'built+from=21883d032114bea10637ce9434a204fb&last+seen=21883d032114bea10637ce9434a204fb&versions=model.shop.paid%3Defd7d6bd2c67218face45c0241acc5cc%26model.shop.receipts%3D8d719038140889849c092e0dde245cae%26own%2Bid%3Dmodel.shop.receipts'),
	('5', '"analytics"."best"', 'design=dc7b3603fd51802f4319aeb6064f8590&hooked=&key=amount&logged+rows=0&model.shop.paid=method%3Dhanded%2Bon%2B6a23611710626a6e7043deaa2ade7e39%26rows%3D24%26snapshot%3D%26version%3D1&query=5c852853723f87802a960f20f90aa160&rows=1&rows+since=1&stage+0=index%3D%26rows%3D1&version=1'),
	('6', '"analytics"."by_town"', 'design=4b7dd7afbd297221b6d1eda1a0e284f1&hooked=&key=town&logged+rows=0&model.shop.paid=method%3Dhanded%2Bon%2B6a23611710626a6e7043deaa2ade7e39%26rows%3D24%26snapshot%3D%26version%3D1&query=354c61c3ac85beced1ef50d104f5f924&rows=2&rows+since=1&source.shop.raw.shops=digest%3D14571879008739347252%26method%3Dcompare%2Bc3d224d1686f6815d844b4a5616a1d27%26rows%3D2%26snapshot%3D%26storage%3D&stage+0=index%3D%26rows%3D2&stage+1=index%3D%26rows%3D8&stage+2=index%3D%26rows%3D2&version=1'),
	('7', '"analytics"."sale_log"', 'built+from=f38edd4162f83ef919c146ba29b8db3f&last+seen=f38edd4162f83ef919c146ba29b8db3f&stream+new_sales=cursor%3D31%26method%3Dsource.shop.raw.sales%2Bby%2Bid%26rows%3D31&versions=model.shop.sale_log%3D8b61c6907cc7eaa7162f6d35aeaee91c%26own%2Bid%3Dmodel.shop.sale_log'),
	('8', '"analytics"."paid"', 'design=cdb31f8f65a11f902f6b8d3b91d1affc&hooked=&key=id&logged+rows=1&query=f1e57c8d2d4957d4550b06fc03e9f5ff&rows=25&rows+since=1&source.shop.raw.sales=cursor%3D31%26digest%3D16433314329344802715%26method%3Dcursor%2Bf3f967b4447082d5cad85e3f9b6b3b7e%26rows%3D31%26snapshot%3D%26storage%3D&version=2'),
	('9', '"analytics"."takings"', 'built+from=21883d032114bea10637ce9434a204fb&last+seen=21883d032114bea10637ce9434a204fb&versions=model.shop.paid%3Defd7d6bd2c67218face45c0241acc5cc%26model.shop.receipts%3D8d719038140889849c092e0dde245cae%26own%2Bid%3Dmodel.shop.receipts'),
	('10', '"analytics"."price_days"', 'design=98d1e3511004c5d116a5c923ff8f435d&hooked=true&key=day&logged+rows=0&query=bef8a1d025b470bec5be3ffb2911ba3f&rows=1&rows+since=2&source.shop.raw.prices=digest%3D7102156713385846070%26method%3Dcompare%2Bd86f3744861de5ac2b2a2e04880392bb%26rows%3D1%26snapshot%3D%26storage%3D&stage+0=index%3D%26rows%3D1&stage+1=index%3D%26rows%3D1&version=2'),
	('11', '"analytics"."best"', 'design=dc7b3603fd51802f4319aeb6064f8590&hooked=&key=amount&logged+rows=0&model.shop.paid=method%3Dhanded%2Bon%2B6a23611710626a6e7043deaa2ade7e39%26rows%3D25%26snapshot%3D%26version%3D2&query=5c852853723f87802a960f20f90aa160&rows=1&rows+since=2&stage+0=index%3D%26rows%3D1&version=2'),
	('12', '"analytics"."takings"', 'built+from=31be9f654812cee2b07247dd13180bf8&last+seen=31be9f654812cee2b07247dd13180bf8&versions=model.shop.paid%3Defd7d6bd2c67218face45c0241acc5cc%26model.shop.takings%3D0439478f43ec08cb7a671b08650c38ae%26own%2Bid%3Dmodel.shop.takings'),
	('13', '"analytics"."by_town"', 'design=4b7dd7afbd297221b6d1eda1a0e284f1&hooked=&key=town&logged+rows=0&model.shop.paid=method%3Dhanded%2Bon%2B6a23611710626a6e7043deaa2ade7e39%26rows%3D25%26snapshot%3D%26version%3D2&query=354c61c3ac85beced1ef50d104f5f924&rows=2&rows+since=2&source.shop.raw.shops=digest%3D17554706998474386443%26method%3Dcompare%2Bc3d224d1686f6815d844b4a5616a1d27%26rows%3D2%26snapshot%3D%26storage%3D&stage+0=index%3D%26rows%3D2&stage+1=index%3D%26rows%3D9&stage+2=index%3D%26rows%3D2&version=2'),
	('14', '"analytics"."sale_log"', 'built+from=f38edd4162f83ef919c146ba29b8db3f&last+seen=f38edd4162f83ef919c146ba29b8db3f&stream+new_sales=cursor%3D32%26method%3Dsource.shop.raw.sales%2Bby%2Bid%26rows%3D32&versions=model.shop.sale_log%3D8b61c6907cc7eaa7162f6d35aeaee91c%26own%2Bid%3Dmodel.shop.sale_log'),
	('15', '"analytics"."paid"', 'design=cdb31f8f65a11f902f6b8d3b91d1affc&hooked=&key=id&logged+rows=1&query=f1e57c8d2d4957d4550b06fc03e9f5ff&rows=26&rows+since=2&source.shop.raw.sales=cursor%3D32%26digest%3D11632318497396599712%26method%3Dcursor%2Bf3f967b4447082d5cad85e3f9b6b3b7e%26rows%3D32%26snapshot%3D%26storage%3D&version=3'),
	('16', '"analytics"."by_town"', 'design=4b7dd7afbd297221b6d1eda1a0e284f1&hooked=&key=town&logged+rows=0&model.shop.paid=method%3Dhanded%2Bon%2B6a23611710626a6e7043deaa2ade7e39%26rows%3D26%26snapshot%3D%26version%3D3&query=354c61c3ac85beced1ef50d104f5f924&rows=2&rows+since=3&source.shop.raw.shops=digest%3D17554706998474386443%26method%3Dcompare%2Bc3d224d1686f6815d844b4a5616a1d27%26rows%3D2%26snapshot%3D%26storage%3D&stage+0=index%3D%26rows%3D2&stage+1=index%3D%26rows%3D10&stage+2=index%3D%26rows%3D2&version=3');
CREATE TABLE analytics__state.track_425a6ab22c38_2bb54c4c(c25 VARCHAR, __rows BIGINT, c28_values BIGINT, c28 HUGEINT, c29 BIGINT);
INSERT INTO analytics__state."track_425a6ab22c38_2bb54c4c" VALUES
	('Oslo', '18', '13', '39', '5'),
	('Bodo', '18', '13', '38', '5');
CREATE TABLE analytics__state.track_425a6ab22c38_415b3215(c7 INTEGER, c8 VARCHAR);
INSERT INTO analytics__state."track_425a6ab22c38_415b3215" VALUES
	('1', 'Oslo'),
	('2', 'Bodo');
CREATE TABLE analytics__state.track_425a6ab22c38_e9697cbf(c17 VARCHAR, c18 INTEGER, __rows BIGINT);
INSERT INTO analytics__state."track_425a6ab22c38_e9697cbf" VALUES
	('Bodo', '1', '3'),
	('Oslo', '2', '3'),
	('Bodo', '3', '3'),
	('Oslo', '4', '3'),
	('Oslo', '9', '1'),
	('Oslo', '1', '3'),
	('Bodo', '2', '3'),
	('Oslo', '3', '3'),
	('Bodo', '4', '3'),
	('Bodo', '8', '1');
CREATE TABLE analytics__state.track_60028b407b49_415b3215(c3 TIMESTAMP WITH TIME ZONE);
INSERT INTO analytics__state."track_60028b407b49_415b3215" VALUES
	('2024-01-02 20:00:00+00');
CREATE TABLE analytics__state.track_60028b407b49_e9697cbf(c7 DATE, __rows BIGINT, c9 BIGINT);
INSERT INTO analytics__state."track_60028b407b49_e9697cbf" VALUES
	('2024-01-03', '1', '1');
CREATE TABLE analytics__state.track_9192aff8d529_aebeeaf7(id INTEGER, shop INTEGER, amount INTEGER, __wh_sign INTEGER, __wh_version BIGINT);
INSERT INTO analytics__state."track_9192aff8d529_aebeeaf7" VALUES
	('32', '2', '8', '1', '3');
CREATE TABLE analytics__state.track_92e1850af0c1_415b3215(__rows BIGINT, c8 INTEGER);
INSERT INTO analytics__state."track_92e1850af0c1_415b3215" VALUES
	('25', '9');
CREATE TABLE depot.fees(id INTEGER, fee INTEGER);
INSERT INTO depot."fees" VALUES
	('1', '10'),
	('2', '10');
CREATE TABLE depot__state.definitions(node_id VARCHAR, fingerprint VARCHAR, "content" VARCHAR);
INSERT INTO depot__state."definitions" VALUES
	('model.depot.fees', '78801ae9b1566de5c2dcd60eb80eab87', 'config=incremental_strategy%3Ddelete%252Binsert%26kind%3Dincremental%26on_logic_change%3Drebuild%26on_schema_change%3Dignore%26unique_key%3D%255Bid%255D&deciding=id%3Dtrue&inputs=&query+0=select+id%2C+0+as+fee+from+raw.shops&query+1=select+id%2C+0+as+fee+from+raw.shops%0A+where+id+%3E+%28select+max%28id%29+from+%22%24%7Bthis%7D%22%29&settings=f0451a56304339235ce343c53bdf8d36&shaped+by+hooks=&sql=b8cff55f384a1dfe2045da8ec1f6a384&verbatim='),
	('snapshot.depot.shop_history', '0d4e887ad122eebb1cd827c7d3314784', 'config=check_cols%3D%255Ball%255D%26kind%3Dsnapshot%26strategy%3Dcheck%26target_schema%3Ddepot_history%26unique_key%3D%255Bid%255D&deciding=*%3Dtrue%26id%3Dtrue&inputs=&query+0=select+*+from+raw.shops&settings=9ba86f3339731f8693fa89bfed3c6309&shaped+by+hooks=&sql=b9da4bc263f32056fe70d78b39852709&verbatim=true');
CREATE TABLE depot__state.layout("version" INTEGER);
INSERT INTO depot__state."layout" VALUES
	('1');
CREATE TABLE depot__state.node_runs(run_number BIGINT, project VARCHAR, goal VARCHAR, arguments VARCHAR, node_id VARCHAR, kind VARCHAR, status VARCHAR, started_at TIMESTAMP, millis BIGINT, row_count BIGINT, detail VARCHAR, fingerprint VARCHAR);
INSERT INTO depot__state."node_runs" VALUES
	('1', 'depot', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'snapshot.depot.shop_history', 'snapshot', 'success', '2026-12-31 02:43:14.442553', '38', '2', '2 new, 0 changed, 0 deleted', '0d4e887ad122eebb1cd827c7d3314784'),
	('1', 'depot', 'build', 'asOf=2024-01-02T12%3A00%3A00Z', 'model.depot.fees', 'incremental', 'success', '2026-12-31 02:43:14.442489', '44', '2', 'first build', '78801ae9b1566de5c2dcd60eb80eab87'),
	('2', 'depot', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'model.depot.fees', 'incremental', 'success', '2026-12-31 02:43:21.690849', '65', '0', 'delete+insert', '78801ae9b1566de5c2dcd60eb80eab87'),
	('2', 'depot', 'build', 'asOf=2024-01-03T12%3A00%3A00Z', 'snapshot.depot.shop_history', 'snapshot', 'success', '2026-12-31 02:43:21.690858', '106', '1', '0 new, 1 changed, 0 deleted', '0d4e887ad122eebb1cd827c7d3314784');
CREATE TABLE depot__state.owners(claim_number BIGINT, schema_name VARCHAR, relation_name VARCHAR, project VARCHAR, node_id VARCHAR, kind VARCHAR);
INSERT INTO depot__state."owners" VALUES
	('1', 'depot', 'fees', 'depot', 'model.depot.fees', 'incremental'),
	('1', 'depot_history', 'shop_history', 'depot', 'snapshot.depot.shop_history', 'snapshot');
CREATE TABLE depot__state.positions(position_number BIGINT, reader VARCHAR, "content" VARCHAR);
INSERT INTO depot__state."positions" VALUES
	('1', '"depot"."fees"', 'built+from=b8cff55f384a1dfe2045da8ec1f6a384&last+seen=b8cff55f384a1dfe2045da8ec1f6a384&versions=model.depot.fees%3D78801ae9b1566de5c2dcd60eb80eab87%26own%2Bid%3Dmodel.depot.fees'),
	('2', 'sql of model.depot.fees', 'definition=78801ae9b1566de5c2dcd60eb80eab87&full=select+id%2C+10+as+fee+from+raw.shops&full+body=&masked='),
	('3', 'sql of model.depot.fees', 'definition=78801ae9b1566de5c2dcd60eb80eab87&full=select+id%2C+10+as+fee+from+raw.shops&full+body=&incremental=select+id%2C+10+as+fee+from+raw.shops%0A+where+id+%3E+%28select+max%28id%29+from+%22warehouse%22.%22depot%22.%22fees%22%29&incremental+body=&masked=');
CREATE TABLE depot_history.shop_history(id INTEGER, town VARCHAR, dbt_scd_id VARCHAR, dbt_updated_at TIMESTAMP, dbt_valid_from TIMESTAMP, dbt_valid_to TIMESTAMP);
INSERT INTO depot_history."shop_history" VALUES
	('1', 'Oslo', '8125df6609dc91d8ff510d6d3fb0ab54', '2024-01-02 12:00:00', '2024-01-02 12:00:00', NULL),
	('2', 'Bergen', '8314ce6d444b406abe3a4f242ec624f8', '2024-01-02 12:00:00', '2024-01-02 12:00:00', '2024-01-03 12:00:00'),
	('2', 'Bodo', 'a9e5c07df7043da4b3acbd9e70e2fb80', '2024-01-03 12:00:00', '2024-01-03 12:00:00', NULL);
CREATE TABLE pr.by_town(town VARCHAR, amount HUGEINT, amounts BIGINT);
INSERT INTO pr."by_town" VALUES
	('BODO', '38', '5'),
	('OSLO', '39', '5');
CREATE TABLE pr__state.definitions(node_id VARCHAR, fingerprint VARCHAR, "content" VARCHAR);
INSERT INTO pr__state."definitions" VALUES
	('model.shop.open_shops', '3b5809e753c74e3e17f1e7b4bdf03671', 'config=kind%3Dview&deciding=&inputs=source.shop.raw.shops%3D%2522raw%2522.%2522shops%2522&query+0=select+id%2C+upper%28town%29+as+town+from+%22source.shop.raw.shops%22+where+town+is+not+null&settings=bc894abb5d825d883dee1bd70cc1eced&shaped+by+hooks=&sql=66cf3e8d4e8fc6b1e752560822652b94&verbatim=true'),
	('model.shop.by_town', '13779112dd0929181df029de173b2589', 'config=kind%3Ddynamic&deciding=&inputs=model.shop.open_shops%3D%26model.shop.paid%3D&query+0=select+s.town%2C+sum%28p.amount%29+as+amount%2C+count%28distinct+p.amount%29+as+amounts%0Afrom+%22model.shop.paid%22+as+p+join+%22model.shop.open_shops%22+as+s+on+s.id+%3D+p.shop%0Agroup+by+s.town&settings=8394b3ec746afb224196699d49fd3f1b&shaped+by+hooks=&sql=3074def5698cdda9dcf95dfa6b9b75d1&verbatim=true');
CREATE TABLE pr__state.layout("version" INTEGER);
INSERT INTO pr__state."layout" VALUES
	('1');
CREATE TABLE pr__state.node_runs(run_number BIGINT, project VARCHAR, goal VARCHAR, arguments VARCHAR, node_id VARCHAR, kind VARCHAR, status VARCHAR, started_at TIMESTAMP, millis BIGINT, row_count BIGINT, detail VARCHAR, fingerprint VARCHAR);
INSERT INTO pr__state."node_runs" VALUES
	('1', 'shop', 'build', 'asOf=2024-01-03T14%3A30%3A00Z', 'model.shop.open_shops', 'view', 'success', '2026-12-31 02:43:27.030535', '48', NULL, '', '3b5809e753c74e3e17f1e7b4bdf03671'),
	('1', 'shop', 'build', 'asOf=2024-01-03T14%3A30%3A00Z', 'model.shop.by_town', 'dynamic', 'success', '2026-12-31 02:43:27.08067', '174', '2', 'full: first build', '13779112dd0929181df029de173b2589');
CREATE TABLE pr__state.owners(claim_number BIGINT, schema_name VARCHAR, relation_name VARCHAR, project VARCHAR, node_id VARCHAR, kind VARCHAR);
INSERT INTO pr__state."owners" VALUES
	('1', 'pr', 'open_shops', 'shop', 'model.shop.open_shops', 'view'),
	('1', 'pr', 'by_town', 'shop', 'model.shop.by_town', 'dynamic');
CREATE TABLE pr__state.positions(position_number BIGINT, reader VARCHAR, "content" VARCHAR);
INSERT INTO pr__state."positions" VALUES
	('1', 'sandbox', 'base=analytics&schemas=pr%3Dtaken%26pr__state%3Dtaken'),
	('2', 'sandbox''s model.shop.open_shops', 'definition=83b00fbb586d742266c02c3a66086f6d&since+run=0'),
	('3', 'sandbox''s model.shop.by_town', 'definition=583f0bae383e16ef89254b528119bfc0&since+run=0'),
	('4', '"pr"."by_town"', 'design=4aa80fa879a8b01da8a47f7ba6e082b4&hooked=&key=town&logged+rows=0&model.shop.paid=digest%3D15459094441746518681%26method%3Dcompare%2B6a23611710626a6e7043deaa2ade7e39%26rows%3D26%26snapshot%3D%26storage%3D&query=740f7a5522047c2ec7b7115f8ae90f80&rows=2&rows+since=1&source.shop.raw.shops=digest%3D17554706998474386443%26method%3Dcompare%2Bc3d224d1686f6815d844b4a5616a1d27%26rows%3D2%26snapshot%3D%26storage%3D&stage+0=index%3D%26rows%3D2&stage+1=index%3D%26rows%3D2&version=1');
CREATE TABLE pr__state.track_e0941cfe77f0_415b3215(c7 INTEGER, c8 VARCHAR);
INSERT INTO pr__state."track_e0941cfe77f0_415b3215" VALUES
	('1', 'Oslo'),
	('2', 'Bodo');
CREATE TABLE pr__state.track_e0941cfe77f0_e9697cbf(c2 INTEGER, c2147483647 VARCHAR);
INSERT INTO pr__state."track_e0941cfe77f0_e9697cbf" VALUES
	('1', '14725538899025323601'),
	('2', '5873607060375714086');
CREATE TABLE raw.prices(id INTEGER, price INTEGER, changed TIMESTAMP WITH TIME ZONE);
INSERT INTO raw."prices" VALUES
	('1', '11', '2024-01-02 20:00:00+00');
CREATE TABLE raw.sales(id INTEGER, shop INTEGER, amount INTEGER);
INSERT INTO raw."sales" VALUES
	('1', '2', '1'),
	('2', '1', '2'),
	('3', '2', '3'),
	('4', '1', '4'),
	('5', '2', '0'),
	('6', '1', '1'),
	('7', '2', '2'),
	('8', '1', '3'),
	('9', '2', '4'),
	('10', '1', '0'),
	('11', '2', '1'),
	('12', '1', '2'),
	('13', '2', '3'),
	('14', '1', '4'),
	('15', '2', '0'),
	('16', '1', '1'),
	('17', '2', '2'),
	('18', '1', '3'),
	('19', '2', '4'),
	('20', '1', '0'),
	('21', '2', '1'),
	('22', '1', '2'),
	('23', '2', '3'),
	('24', '1', '4'),
	('25', '2', '0'),
	('26', '1', '1'),
	('27', '2', '2'),
	('28', '1', '3'),
	('29', '2', '4'),
	('30', '1', '0'),
	('31', '1', '9'),
	('32', '2', '8');
CREATE TABLE raw.shops(id INTEGER, town VARCHAR);
INSERT INTO raw."shops" VALUES
	('1', 'Oslo'),
	('2', 'Bodo');
CREATE TABLE raw.visits(shop INTEGER, people INTEGER, _load_id BIGINT, _loaded_at TIMESTAMP, _origin VARCHAR, _position BIGINT, _pipe VARCHAR, _origin_version VARCHAR);
INSERT INTO raw."visits" VALUES
	('1', '5', '1', '2026-12-31 02:43:11.099', 'landing/1.csv', '2', 'visit_files', '16-50529bbd69f9fdeb'),
	('2', '6', '1', '2026-12-31 02:43:11.099', 'landing/2.csv', '2', 'visit_files', '16-0697ba1d506101c6'),
	('1', '7', '2', '2026-12-31 02:43:18.335', 'landing/3.csv', '2', 'visit_files', '16-7717ab535bcf9f69');
CREATE VIEW analytics.open_shops AS SELECT id, town FROM raw.shops WHERE (town IS NOT NULL);
CREATE VIEW pr.open_shops AS SELECT id, upper(town) AS town FROM raw.shops WHERE (town IS NOT NULL);
