package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.report.rows.RowFormat;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.TestEngine;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the plugin decides by itself, with no SQL that engines take differently. DuckDB stands for them all. */
class AnyEngineTest extends ProjectTest {
    AnyEngineTest() {
        super(TestEngine.DUCKDB);
    }

    @Test
    void stateSeesVarsMacrosAndSeedsAndRetryFinishesARun() {
        project().write("macros/m.ftl", "<#function one()><#return 1></#function>");
        project().write("seeds/c.csv", "id\n1\n");
        model("by_var", "materialized='table'", "select ${var('n', 1)} as n, 1 / min(id) as check_id from ${ref('c')}");
        model("by_macro", "", "select ${one()} as n");
        model("timed", "", "select ${literal(run_started_at)} as built_at");
        model("child", "", "select n from ${ref('by_var')}");
        succeeds("build");
        project().write("macros/m.ftl", "<#function one()><#return 2></#function>");
        project().write("seeds/c.csv", "id\n2\n");
        model("added", "", "select 1 as n");

        assertThat(succeeds("ls -Dselect=state:modified -Dvar.n=2 -Dformat=csv")
                        .lines()
                        .map(line -> line.split(",", 2)[0]))
                .containsExactlyInAnyOrder("name", "c", "by_var", "by_macro", "added");
        assertThat(succeeds("ls -Dselect=state:new")).contains("added").doesNotContain("by_");

        sql("drop view analytics.child; alter table analytics.c rename column id to other");
        fails("run -Dselect=by_var+ -Dvar.n=7");
        assertThat(succeeds("ls -Dselect=result:error")).contains("by_var").doesNotContain("child");
        sql("alter table analytics.c rename column other to id");

        assertThat(succeeds("retry")).contains("-Dvar.n=7", "2 built");
        assertRows("select n from analytics.child", "7");
        assertThat(succeeds("retry")).contains("Nothing to retry");
    }

    @Test
    void slimCiBuildsOnlyWhatChangedAndDefersTheRest() {
        model("parent", "materialized='table' schema='core'", "select 1 as n");
        model("same", "", "select n from ${ref('parent')}");
        model("changed", "", "select n from ${ref('parent')}");
        succeeds("run");
        project().write("./production/manifest.json", project().read("./target/warehouse/manifest.json"));
        model("changed", "", "select n + 1 as n from ${ref('parent')}");

        assertThat(succeeds("build -Dwarehouse.schema=ci -Dselect=state:modified+ -Dstate=production -Ddefer"))
                .contains("1 built");

        assertRows("select n from ci.changed", "2");
        assertThat(project().relations("ci_core")).isEmpty();
    }

    @Test
    void changedLogicIsToldOrRebuilt() {
        model("m", "materialized='incremental'", "select 1 as n");
        succeeds("run");
        model("m", "materialized='incremental'", "select 2 as n");
        assertThat(succeeds("run")).contains("its SQL changed, and the rows already in the table");

        model("m", "materialized='incremental' on_logic_change='rebuild'", "select 2 as n");
        assertThat(succeeds("run")).contains("rebuilt, because its SQL changed");
        assertRows("select n from analytics.m", "2");
    }

    @Test
    void historyIsNeverReplacedByASlip() {
        source("id int", "(1)");
        model("m", "materialized='incremental'", FROM_T);
        snapshot("unique_key='id' strategy='check' check_cols='all'");
        succeeds("build");
        project().delete("snapshots/s.sql");
        model("s", TABLE, "select 2 as id");
        model("m", "", "select 2 as id");

        assertThat(fails("run")).contains("analytics.s holds a snapshot's history", "-DfullRefresh", "2 errors");
        assertRows("select m.id, s.id from analytics.m m, analytics.s s", "1|1");

        assertThat(fails("run -DfullRefresh")).contains("1 built, 1 error");
        assertRows("select m.id, s.id from analytics.m m, analytics.s s", "2|1");
    }

    @Test
    void buildsMissingAncestorsButNoSharedSnapshot() {
        project().write("seeds/c.csv", "id\n1\n");
        project()
                .write(
                        "snapshots/s.sql",
                        "<@config unique_key='id' strategy='check' check_cols='all' target_schema='history'/> select * from ${ref('c')}");
        model("m", "", "select id from ${ref('s')}");

        assertThat(fails("run")).contains("mvn warehouse:snapshot -Dselect=s");
        assertThat(succeeds("snapshot")).contains("First building what does not exist yet: c");
        succeeds("run");

        assertRows("select id from history.s", "1");
    }

    @Test
    void refusesStateFromALaterPlugin() {
        model("m", "", "select 1 as a");
        succeeds("run");
        sql("insert into analytics__state.layout values (999)");

        assertThat(fails("run")).contains("layout 999");
    }

    @Test
    void failedTestHoldsBackDescendantsOnlyInABuild() {
        model("m", "", "select cast(null as int) as id");
        model("child", "", "select * from ${ref('m')}");
        project()
                .write(
                        "models/m.yml",
                        "models: [{name: m, columns: &c [{name: id, data_tests: [not_null]}]}, {name: child, columns: *c}]");

        assertThat(fails("build")).contains("1 test failed, 1 error, 2 skipped");
        succeeds("run");
        assertThat(fails("test")).contains("2 tests failed");
    }

    @Test
    @Tag("slow")
    void conflictsAreRetriedABoundedNumberOfTimes() {
        model("m", "materialized='table'", "select 4711 as v");
        var conflictsLeft = new AtomicInteger(2);
        project().beforeStatement(statement -> {
            if (statement.contains("4711") && conflictsLeft.getAndDecrement() > 0) {
                throw new DatabaseException(
                        new DatabaseException.Diagnosis(DatabaseException.Kind.CONFLICT, "clash", 0), statement);
            }
        });
        assertThat(succeeds("run")).contains("tried again");

        conflictsLeft.set(100);
        fails("run");
        assertThat(conflictsLeft).hasValue(96);
    }

    @Test
    void aDeferredParentIsReadByHooksAndUnderItsPresentName() {
        model("parent", TABLE + " alias='old_name'", "select 1 as n");
        succeeds("run");
        project().write("./production/manifest.json", project().read("./target/warehouse/manifest.json"));
        model("parent", TABLE, "select 1 as n");
        model(
                "m",
                TABLE + " post_hook=\"insert into ${this} select n + 1 from ${ref('parent')}\"",
                "select parent.n from ${ref('parent')}");

        succeeds("run -Dwarehouse.schema=ci -Dselect=m -Dstate=production -Ddefer");

        assertRows("select n from ci.m", "1", "2");
        assertThat(succeeds("ls -Dwarehouse.schema=ci -Dselect=state:modified,m"))
                .contains("models/m.sql");
    }

    @Test
    void aDatabaseErrorNamesItsLineThroughLoopsMacrosAndFilledHoles() {
        source("id int, seen date", "");
        project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t, event_time: seen}]}]");
        project().write("macros/m.ftl", "<#macro broken>\nnonsense\n</#macro>");
        model("twice", "", "select\nid\nfrom ${source('raw', 't')} union all select\nid\nfrom range(1)");
        model("by_macro", "", "select <@broken/>");
        model("held_back", "", "<#assign query>\nselect 1,\nnonsense\n</#assign>\n${query}");
        model(
                "batched",
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='day' begin='2024-01-01'",
                "select seen\nfrom ${source('raw', 't')}\nwhere idd > 0");

        assertThat(fails("run -DasOf=2024-01-01"))
                .contains(
                        "models/twice.sql:4: ",
                        "models/by_macro.sql: ",
                        "models/held_back.sql:3: ",
                        "(in macros/m.ftl:2)",
                        "models/batched.sql:4: ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        cast(n / 1000.0 as decimal(10,1)) | 1234 | {rows: [{x: 1.234}]}                     | lacks 1 expected row
        cast(n / 1000.0 as int)           | 1234 | {format: sql, rows: select 1.234 as x}   | lacks 1 expected row
        date '2024-01-01'                 | 1    | {rows: [{x: 2024-01-01 08:00:00}]}       | lacks 1 expected row
        timestamp '2024-01-01 08:00:00'   | 1    | {rows: [{x: '2024-01-01 08:00:00+09:00'}]} | lacks 1 expected row
        n                                 | 1.6  | {rows: [{x: 2}]}                         | would be rounded or cut as integer
        """)
    void aUnitTestRoundsNothingUntilItPasses(String expression, String given, String expect, String cause) {
        source("n int", "");
        model("m", "", "select " + expression + " as x from ${source('raw', 't')}");
        project()
                .write(
                        "models/m.yml",
                        "unit_tests: [{name: exact, model: m, given: [{input: \"source('raw', 't')\", rows: [{n: "
                                + given + "}]}], expect: " + expect + "}]");

        assertThat(fails("test")).contains(cause);
    }

    @Test
    void aFailedDeploymentFailsAgainAndItsViewIsNotLive() {
        model("stg", "", "select '${var('n', 1)}' as n");
        project()
                .write(
                        "models/stg.yml",
                        "models: [{name: stg, columns: [{name: n, data_tests: [{accepted_values: {values: ['1', '2', x]}}]}]}]");
        model("mart", TABLE, "select cast(n as int) as n from ${ref('stg')}");
        succeeds("build");
        String deploy = "build -Dselect=state:modified+ -Dvar.n=";

        fails(deploy + "9");
        assertThat(fails(deploy + "9")).contains("keeps its previous definition");
        assertRows("select n from analytics.stg", "1");
        fails(deploy + "x");
        assertThat(fails(deploy + "x")).contains("Failed: mart");
        succeeds(deploy + "2");
        assertThat(succeeds(deploy + "2")).contains("Nothing for");
    }

    @Test
    void anEmptyListOfColumnsToUpdateUpdatesNone() {
        model(
                "m",
                "materialized='incremental' unique_key='id' merge_update_columns=[]",
                "select 1 as id, ${var('v')} as v");
        succeeds("run -Dvar.v=1");
        succeeds("run -Dvar.v=2");

        assertRows("select v from analytics.m", "1");
    }

    @Test
    void aSecretThatIsCutIsStillMaskedAndAPasswordSpoilsNoName() {
        String secret = "tok" + "0123456789".repeat(30);
        project().setEnvironment("WAREHOUSE_SECRET_T", secret);
        project().write("tests/rows.sql", "select 'x' || ${literal(env_var('WAREHOUSE_SECRET_T'))} as token");
        project().write("tests/broken.sql", "select nonsense, ${literal(env_var('WAREHOUSE_SECRET_T'))}");
        model("warehouse", "", "select 1 as id");

        assertThat(fails("build -Dwarehouse.password=warehouse")
                        + project().read("./target/warehouse/reports/TEST-shop.xml"))
                .contains("x*****")
                .doesNotContain("tok0");
        assertThat(succeeds("ls -Dselect=state:modified,resource_type:model -Dstate=target/warehouse -Dformat=csv"))
                .isEqualTo("name,kind,path\n");
    }

    @Test
    void aFaultOfThePluginsOwnFailsOneNodeAndIsRecorded() {
        model("m", TABLE, "select 4711 as n");
        model("other", TABLE, "select 1 as n");
        project().beforeStatement(statement -> {
            if (statement.contains("select 4711")) {
                throw new IllegalStateException("a bug");
            }
        });

        assertThat(fails("run")).contains("failed unexpectedly: java.lang.IllegalStateException: a bug");
        assertRows(
                "select node_id, status from analytics__state.node_runs",
                "model.shop.m|error",
                "model.shop.other|success");
    }

    @Test
    void showReadsDeferredParents() {
        model("parent", TABLE, "select 4711 as n");
        model("m", "", "select n from ${ref('parent')}");
        succeeds("run");

        assertThat(succeeds("show -Dselect=m -Dwarehouse.schema=ci -Ddefer -Dstate=target/warehouse"))
                .contains("4711");
    }

    @Test
    void theManifestHasWhatOtherToolsJoinOn() {
        var pipes = new PipeProject(project());
        pipes.table("id integer");
        pipes.pipe("files: {path: landing/*.csv}");
        model("m", "", FROM_T);
        project()
                .write(
                        "models/m.yml",
                        "models: [{name: m, columns: [{name: id, data_tests: [{accepted_values: {values: [1, 2]}}]}]}]");

        succeeds("build");

        assertThat(project().read("./target/warehouse/manifest.json"))
                .doesNotContain("\"database\":null")
                .contains(
                        "\"database\":\"warehouse\"",
                        "\"unique_id\":\"pipe.shop.p\",\"name\":\"p\",\"resource_type\":\"operation\"",
                        "\"kwargs\":{\"values\":[1,2],\"column_name\":\"id\",\"model\":\"{{ get_where_subquery(ref('m')) }}\"}");
    }

    @Test
    void aSeedKeepsTotalsAndBlankRowsWhereTold() {
        project().write("seeds/s.csv", "item,n\nRevenue,1\n,\nCosts,2\nTotal,3\n");
        project().write("seeds/times.csv", "t\n1/31/2024 8:05\u202fPM\n");
        assertThat(succeeds("seed")).contains("(line 3); skip_blank_rows: false", "skip_footer: false");
        assertRows("select count(*) from analytics.s", "2");
        assertRows("select t from analytics.times", "2024-01-31 20:05:00");

        project().write("seeds/s.yml", "seeds: [{name: s, config: {skip_footer: false, skip_blank_rows: false}}]");
        succeeds("seed");

        assertRows("select * from analytics.s", "Revenue|1", "NULL|NULL", "Costs|2", "Total|3");
    }

    @Test
    void deferReachesWhatATemplateComputesFromAName() {
        model("parent", TABLE, "select 1 as n");
        succeeds("run");
        project().write("./production/manifest.json", project().read("./target/warehouse/manifest.json"));
        model("m", TABLE, "select '${ref('parent')?keep_before('.')?replace('\"', '')}' as found_in");

        succeeds("run -Dwarehouse.schema=ci -Dselect=m -Dstate=production -Ddefer");

        assertRows("select found_in from ci.m", "analytics");
    }

    @Test
    void aNameInAStringOrAfterItsCatalogIsStillAHole() {
        source("id int, seen date", "(1, date '2024-01-01'), (2, date '2024-01-02')");
        String catalog = project()
                .withSession(session ->
                        session.query("select current_database()").get(0).text(0));
        project().write("models/sources.yml", """
                sources: [{name: raw, tables: [{name: t, event_time: seen}]}]
                unit_tests:
                  - {name: u, model: by_string, given: [{input: "source('raw', 't')", rows: [{id: 7}]}], expect: {rows: [{id: 7}]}}
                """);
        model("by_string", "", "select id from query_table(${literal(source('raw', 't'))})");
        model(
                "batched",
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='day' begin='2024-01-01'",
                "select max(seen) as seen, count(*) as n from " + catalog + ".${source('raw', 't')}");

        succeeds("build -DasOf=2024-01-02T12:00:00Z");

        assertRows("select n from analytics.batched", "1", "1");
    }

    @Test
    void retryAsksAgainForAFlagThatHeldASecret() {
        project().setEnvironment("WAREHOUSE_SECRET_D", "acme");
        model("m", TABLE, "select ${literal(var('region', 'none'))} as region from ${source('raw', 't')}");
        fails("run -Dvar.region=acme_eu");
        source("id int", "(1)");
        assertThat(fails("retry")).contains("-Dvar.region", "give that flag again");
        succeeds("retry -Dvar.region=acme_eu");
        assertRows("select * from analytics.m", "acme_eu");
    }

    @Test
    void aRevertOfAChangeThatWasPublishedAndThenFailedIsModified() {
        model("m", TABLE, "select 1 as v");
        succeeds("build");
        model("m", TABLE + " post_hook={'sql': 'select nope', 'transaction': false}", "select 666 as v");
        assertThat(fails("build")).contains("is published, and stays");
        model("m", TABLE, "select 1 as v");
        succeeds("build -Dselect=state:modified");
        assertRows("select * from analytics.m", "1");
        assertThat(succeeds("ls -Dselect=state:modified")).doesNotContain("models/m.sql");
    }

    @Test
    void aSecretIsMaskedHoweverItIsEscaped() {
        project().setEnvironment("WAREHOUSE_SECRET_D", "a\tb'c\"d\\Tail");
        project()
                .write(
                        "tests/t.sql",
                        "select s, [s] as list, to_json(s) as json from (select ${literal(env_var('WAREHOUSE_SECRET_D'))} as s)");
        assertThat(fails("test")).contains("*****").doesNotContain("Tail");
    }

    @Test
    void columnsOfOneNameGetJsonKeysOfTheirOwn() {
        assertThat(RowFormat.JSON.print(
                        List.of(new Column("a", SqlType.INTEGER), new Column("a", SqlType.INTEGER)),
                        List.of(new Row(List.of("1", "2")))))
                .contains("\"a\" : 1", "\"a_1\" : 2");
    }
}
