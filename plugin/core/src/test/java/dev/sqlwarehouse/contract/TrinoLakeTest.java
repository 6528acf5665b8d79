package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.S3Server;
import dev.sqlwarehouse.testing.Server;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import dev.sqlwarehouse.testing.TrinoServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Refreshes, streams and loads on Iceberg: how few statements they take, and that they stay right whatever is done to a table. */
@Tag("trino")
class TrinoLakeTest {
    private static final String T = "${source('raw', 't')}";
    private static final Map<String, String> REPORTS = Map.of(
            "totals", "select k, sum(x) as x, max(x) as most from %s group by k",
            "kept", "select id, x from %s where x > 0",
            "latest",
                    "select k, x from (select k, x, row_number() over (partition by k order by id desc) as n from %s) where n = 1",
            "reach", "select k, count(distinct x) as n from %s group by k");
    private static final String LARGE = " -Dwarehouse.largeInput=1000";

    @TempDir
    private Path folder;

    private TestProject project;
    private final Set<String> failedStatements = ConcurrentHashMap.newKeySet();

    @BeforeEach
    void start() {
        Server catalog = TestEngine.TRINO.newDatabase(folder);
        // Trino lists all its queries, and the user tells this test's from the others.
        project = new TestProject(folder, new Server(catalog.url(), "u" + UUID.randomUUID(), ""));
        project.write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}]}]");
        project.sql(
                "create schema raw; create table raw.t as select * from (values (1, 1, 1), (2, 2, 2), (3, 2, 3), (4, null, 4)) as v(id, k, x)");
    }

    @AfterEach
    void dropCatalog() {
        project.sql("drop catalog " + project.rows("select current_catalog").get(0));
    }

    private void declare(String config, String... names) {
        Stream.of(names)
                .forEach(name -> project.write(
                        "models/" + name + ".sql",
                        "<@config materialized='dynamic' " + config + "/> "
                                + REPORTS.get(name).formatted(T)));
    }

    private void assertEqualToTheirQueries(String... names) {
        for (String name : names) {
            assertThat(project.rows("select * from analytics." + name))
                    .as(name)
                    .containsExactlyInAnyOrderElementsOf(
                            project.rows(REPORTS.get(name).formatted("raw.t")));
        }
    }

    private List<String> statementsOf(String goal) {
        List<String> statements = new CopyOnWriteArrayList<>();
        project.beforeStatement(statement -> {
            statements.add(statement);
            failedStatements.addAll(
                    TrinoServer.get().recentFailuresOf(project.server().user()));
        });
        assertThat(project.succeeds(goal + " -Dwarehouse.leaseTerm=1h")).doesNotContain("full:");
        project.beforeStatement(statement -> {});
        return statements.stream().filter(sql -> !sql.startsWith("--")).toList();
    }

    @Test
    void aRefreshTakesFewStatementsAndReadsOnlyNewFilesAndNoneFails() {
        String[] all = REPORTS.keySet().toArray(String[]::new);
        declare("", all);
        project.sql("insert into raw.t select -n, 10 + n % 7, n from unnest(sequence(1, 3000)) as s(n)");
        project.succeeds("run" + LARGE);
        project.sql("insert into raw.t values (5, 2, 3), (6, null, 9), (7, 3, -1)");

        List<String> refresh = statementsOf("run" + LARGE);

        assertEqualToTheirQueries(all);
        assertThat(refresh).hasSizeLessThanOrEqualTo(8 * all.length);
        assertThat(refresh)
                .filteredOn(sql -> sql.contains("\"raw\".\"t\"") && !sql.endsWith("limit 0"))
                .allMatch(sql -> sql.contains("\"$path\" in"));
        assertThat(statementsOf("run" + LARGE))
                .hasSizeLessThanOrEqualTo(12)
                .noneMatch(sql -> sql.matches("(?s).*\"(raw\".\"t|track_\\w+)\".*"));
        assertThat(failedStatements).isEmpty();

        project.sql("delete from raw.t where id in (3, 6); insert into raw.t values (8, 2, 3)");
        assertThatThrownBy(() -> project.sql("select nonsense")).isInstanceOf(DatabaseException.class);
        statementsOf("run" + LARGE);
        assertEqualToTheirQueries(all);
        assertThat(failedStatements).as("only this test's own").hasSize(1);
    }

    @Test
    @Variant
    void aTimeKeepsItsZoneThoughIcebergStoresNone() {
        Map<String, String> queries = Map.of(
                "days",
                "select date_trunc('day', from_unixtime(x * 86400)) as d, sum(x * 1e0) as n from %s group by 1",
                "hours",
                "select hour(t) as h from (select k, from_unixtime(x) as t, row_number() over (partition by k order by id desc) as n from %s) where n = 1",
                "grouped",
                "select hour(t) as h, n from (select from_unixtime(0 * k) as t, count(*) as n from %s group by 1)");
        queries.forEach((name, query) -> project.write(
                "models/" + name + ".sql",
                "<@config materialized='dynamic' refresh_mode='" + (name.equals("days") ? "incremental" : "auto")
                        + "'/> " + query.formatted(T)));
        project.sql("insert into raw.t select -n, 1, 0 from unnest(sequence(1, 20)) as s(n)");
        String run = "run -Dwarehouse.timeZone=Asia/Tokyo -Dwarehouse.largeInput=2";
        project.succeeds(run);
        project.sql("insert into raw.t values (5, 1, 1), (6, 1, null)");

        assertThat(project.succeeds(run))
                .containsPattern("days .* incremental")
                .containsPattern("grouped .* full: it computes with a time");

        assertThat(project.rows("select count(*), sum(n) from analytics.days")).containsExactly("6|11.0");
        assertThat(project.rows("select h from analytics.hours")).containsExactlyInAnyOrder("9", "9", "NULL");
        assertThat(project.rows("select h from analytics.grouped")).containsExactlyInAnyOrder("9", "NULL");
    }

    @Test
    void aBatchThatDidNotLandComesAgainAfterAnothersWriteAndARename() {
        project.write("models/streams.yml", "streams: [{name: changes, source: raw.t, show_initial_rows: true}]");
        String consumer = "<@config materialized='incremental' %s/> select id from ${stream('changes')}";
        project.write("models/m.sql", consumer.formatted(""));
        project.succeeds("run");
        project.sql("insert into raw.t values (5, 1, 1)");
        loseConnectionAt("insert into \"analytics\".\"m\".*", "run");

        project.sql("insert into analytics.m values (0)");
        project.delete("models/m.sql");
        project.write("models/n.sql", consumer.formatted("renamed_from='m'"));

        project.succeeds("run");

        assertThat(project.rows("select id from analytics.n")).containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5");
    }

    @Test
    @Variant
    void aBatchThatBrokeOffIsNeitherCopiedNorCompactedAway() {
        project.write("models/streams.yml", "streams: [{name: changes, source: raw.t, show_initial_rows: true}]");
        String consumer = "<@config materialized='incremental'/> select id from ${stream('changes')}";
        project.write("models/m.sql", consumer);
        project.write("models/other.sql", "select 1 as n");
        project.succeeds("run");
        project.sql("insert into raw.t values (5, 1, 1)");
        loseConnectionAt("insert into \"analytics\".\"m\".*", "run");

        project.write("models/m.sql", consumer + " where id > 0");
        assertThat(project.fails("run -Dbase=analytics -Dwarehouse.schema=pr")).contains("has not ended");
        project.write("models/m.sql", consumer);
        project.sql("update analytics__state.node_runs set run_number = 49");
        List<String> statements = new CopyOnWriteArrayList<>();
        project.beforeStatement(statements::add);
        project.succeeds("run -Dselect=other");
        assertThat(statements)
                .filteredOn(sql -> sql.contains("expire_snapshots"))
                .isNotEmpty()
                .noneMatch(sql -> sql.contains("track_"));

        project.succeeds("run");
        assertThat(project.rows("select id from analytics.m")).containsExactlyInAnyOrder("1", "2", "3", "4", "5");
    }

    private void loseConnectionAt(String pattern, String goal) {
        project.beforeStatement(statement -> {
            if (statement.matches("(?s)" + pattern)) {
                throw new DatabaseException(
                        new DatabaseException.Diagnosis(DatabaseException.Kind.CONNECTION_LOST, "injected", 0),
                        statement);
            }
        });
        project.fails(goal);
        project.beforeStatement(statement -> {});
    }

    @Test
    @DisabledIfSystemProperty(
            named = "test.trino.deployed",
            matches = "true",
            disabledReason = "a JDBC catalog has no materialized views")
    @Variant
    void aMaterializedViewAndAFieldThatIsMadeAnewAreNotTakenForTheirSnapshots() {
        project.sql("""
            create table raw.nested as select cast(row(1, 2) as row(a int, b int)) as r;
            create materialized view raw.stored grace period interval '0' second as select id from raw.t; refresh materialized view raw.stored""");
        project.write("models/sources.yml", "sources: [{name: raw, tables: [{name: nested}, {name: stored}]}]");
        project.write(
                "models/field.sql",
                "<@config materialized='dynamic'/> select t.r.b from ${source('raw', 'nested')} as t");
        project.write(
                "models/ids.sql",
                "<@config materialized='dynamic'/> select count(*) as n from ${source('raw', 'stored')}");
        project.succeeds("run");
        project.sql(
                "alter table raw.nested drop column r.b; alter table raw.nested add column r.b int; insert into raw.t values (5, 1, 1)");

        project.succeeds("run");

        assertThat(project.rows("select * from analytics.field, analytics.ids")).containsExactly("NULL|5");
    }

    @Test
    void aRefreshStaysRightWhateverIsDoneToItsInput() {
        declare("", "totals");
        project.succeeds("run");
        String first = project.rows("select snapshot_id from raw.\"t$refs\"").get(0);
        String optimize = "alter table raw.t execute optimize; ";
        String expire = "alter table raw.t execute expire_snapshots(retention_threshold => '0s'); ";

        follows(
                "insert into raw.t values (5, 1, 5); update raw.t set x = 7 where id = 2; " + optimize
                        + "insert into raw.t values (6, 1, 6); delete from raw.t where id = 5",
                "incremental");
        follows(
                "alter table raw.t execute rollback_to_snapshot(" + first + "); insert into raw.t values (5, 1, 50)",
                "incremental");
        follows(optimize + expire + "alter table analytics.totals execute optimize", "unchanged");
        follows("insert into raw.t values (6, 3, 6); " + expire + "select 1", "incremental");
        follows("update raw.t set x = 0 where id = 1; " + expire + "select 1", "has expired");
        follows("create or replace table raw.t as select id, k, x + 1 as x from raw.t", "incremental");
        follows("alter table raw.t drop column x; alter table raw.t add column x int", "full");
        follows("drop table raw.t; create table raw.t as select 1 as id, 1 as k, 1 as x", "full");
        follows("update analytics.totals set x = 99", "something else wrote to the table");
    }

    private void follows(String change, String said) {
        project.sql(change);
        assertThat(project.succeeds("run")).as(change).contains(said);
        assertEqualToTheirQueries("totals");
    }

    @Test
    @Variant
    void aRefreshThatFailsItsTestLeavesTheNextOneIncremental() {
        declare("", "totals");
        project.write(
                "models/m.yml",
                "models: [{name: totals, columns: [{name: x, data_tests: [{accepted_range: {max_value: 50}}]}]}]");
        project.succeeds("build");
        project.sql("insert into raw.t values (5, 1, 100)");
        project.fails("build");

        follows("insert into raw.t values (6, 1, -90)", "incremental");
    }

    @Test
    void aRunThatStallsPastItsLeaseAddsNoRowsBesideItsSuccessor() {
        project.write(
                "models/m.sql",
                "<@config materialized='incremental'/> select id from " + T
                        + " <#if is_incremental()> where id > (select max(id) from ${this}) </#if>");
        project.succeeds("run");
        project.sql("insert into raw.t values (5, 1, 1)");
        project.interleave("insert into \"analytics\".\"m\"", () -> project.sql("""
                update analytics__state.run_lease set token = 'a successor', expires_at = current_timestamp - interval '1' second;
                insert into analytics.m values (5)"""));

        assertThat(project.fails("run -Dwarehouse.leaseTerm=1h")).contains("another run has taken this run's lease");
        assertThat(project.rows("select count(*) from analytics.m where id = 5"))
                .containsExactly("1");
    }

    @Test
    void aRunThatStallsPastItsLeaseReplacesNoTableOfItsSuccessors() {
        project.write("models/m.sql", "<@config materialized='table'/> select id from " + T + " where id < 0");
        project.interleave("create or replace table \"analytics\".\"m\"", () -> project.sql("""
                update analytics__state.run_lease set token = 'a successor', expires_at = current_timestamp - interval '1' second;
                create table analytics.m as select 5 as id"""));

        assertThat(project.fails("run -Dwarehouse.leaseTerm=1h")).contains("another run has taken this run's lease");
        assertThat(project.rows("select id from analytics.m")).containsExactly("5");
    }

    @Test
    void aPipesRowsThatAreDeletedAfterACrashDoNotLandAgain() {
        var pipes = new PipeProject(project);
        project.sql("drop table raw.t");
        pipes.table("id integer");
        pipes.pipe("files: {path: landing/*.csv}");
        pipes.land("a.csv", "id\n1\n");
        loseConnectionAt("insert into \\S*loads_.*", "ingest");
        pipes.assertLanded("id", "1");
        project.sql("delete from raw.t");
        pipes.land("b.csv", "id\n2\n");

        pipes.ingest();

        pipes.assertLanded("id, _load_id", "2|2");
    }

    @Test
    @Tag("s3")
    @Tag("postgres")
    void largeLoadsTravelAsOneFileWhichIsThenGone() {
        S3Server store = S3Server.get();
        String bucket = store.newBucket();
        var far = new PipeProject(
                new TestProject(folder.resolve("far"), TrinoServer.get().newCatalogIn(bucket)));
        store.environment().forEach(far.project()::setEnvironment);
        String rows = IntStream.rangeClosed(1, 30_000)
                .mapToObj(id -> id + ",2024-02-29 08:00:00.123456,\"it's \"\"" + id + "\"\"\"")
                .collect(joining("\n", "id,seen,note\n", "\n0,,\n"));
        far.table("id integer", "seen timestamp", "note varchar");
        far.pipe("files: {path: landing/*.csv}");
        far.land("a.csv", rows);
        far.project().write("seeds/s.csv", rows);

        List<String> statements = new CopyOnWriteArrayList<>();
        far.project().beforeStatement(statements::add);

        far.project().succeeds("build -Dwarehouse.stagingLocation=s3://" + bucket + "/staging");

        for (String table : List.of("raw.t", "analytics.s")) {
            assertThat(far.project().rows("select count(*), count(note), max(seen), min(note) from " + table))
                    .containsExactly("30001|30000|2024-02-29 08:00:00.123456|it's \"1\"");
        }
        assertThat(statements).filteredOn(sql -> sql.contains("add_files")).hasSize(2);
        assertThat(store.keys(bucket)).noneMatch(key -> key.startsWith("staging"));
        far.project()
                .sql("drop catalog "
                        + far.project().rows("select current_catalog").get(0));
    }

    @Test
    void aCatalogWithoutViewsIsNamedBeforeAnythingIsBuilt() {
        declare("", "kept");
        project.write("models/v.sql", "select * from ${ref('kept')}");
        project.beforeStatement(statement -> {
            if (statement.startsWith("create view")) {
                throw new DatabaseException(
                        new DatabaseException.Diagnosis(
                                DatabaseException.Kind.REJECTED, "createView is not supported", 0),
                        statement);
            }
        });

        assertThat(project.fails("run")).contains("takes no view, so nothing was built", "ephemeral");
        assertThat(project.relations("analytics")).isEmpty();
    }
}
