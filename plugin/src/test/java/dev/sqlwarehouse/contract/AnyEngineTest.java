package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.testing.TestEngine;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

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

        assertThat(fails("build")).contains("1 built, 1 test failed, 2 skipped");
        succeeds("run");
        assertThat(fails("test")).contains("2 tests failed");
    }

    @Test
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
        model(
                "batched",
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='day' begin='2024-01-01'",
                "select seen\nfrom ${source('raw', 't')}\nwhere idd > 0");

        assertThat(fails("run -DasOf=2024-01-01"))
                .contains(
                        "models/twice.sql:4: ",
                        "models/by_macro.sql: ",
                        "(in macros/m.ftl:2)",
                        "models/batched.sql:4: ");
    }
}
