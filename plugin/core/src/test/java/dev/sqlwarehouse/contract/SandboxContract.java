package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** A schema that builds what differs from its base, and reads the rest from there. */
interface SandboxContract extends OnEngine {
    private void sums() {
        source("id int, a int, b int", "(1, 10, 100)");
        model("stg", "", "select id, a, b from ${source('raw', 't')}");
        model("sum_a", TABLE, "select sum(a) as n from ${ref('stg')}");
        model("sum_b", TABLE, "select sum(b) as n from ${ref('stg')}");
        succeeds("build");
    }

    @Test
    @Variant
    default void aSandboxBuildsWhatAChangeReachesAndForgetsAnEarlierPush() {
        sums();
        model("stg", "", "select id, a * 2 as a, b from ${source('raw', 't')}");
        succeeds("build" + IN_SANDBOX);
        assertThat(project().relations("pr")).containsExactly("stg", "sum_a");
        assertRows("select n from pr.sum_a union all select n from analytics.sum_a", "20", "10");

        model("stg", "", "-- as it was\nSELECT id,a,b\nFROM ${source('raw', 't')}");
        model("sum_a", TABLE, "select sum(a) + 1 as n from ${ref('stg')}");
        assertThat(fails("diff" + IN_SANDBOX)).contains("sum_a differs from analytics");
        succeeds("build" + IN_SANDBOX);
        assertThat(project().relations("pr")).containsExactly("sum_a");
        assertRows("select n from pr.sum_a", "11");
        assertThat(succeeds("show -Dselect=sum_b" + IN_SANDBOX)).contains("100");

        assertThat(fails("build -Dwarehouse.schema=pr")).contains("pr is a sandbox of analytics");
        assertThat(fails("prune -Dall -Ddrop")).contains("analytics is not a sandbox");
        assertThat(succeeds("prune -Dall -Dwarehouse.schema=pr")).contains("the schema pr, with sum_a");
        succeeds("prune -Dall -Ddrop -Dwarehouse.schema=pr");
        assertRows("select schema_name from information_schema.schemata where schema_name like 'pr%'");
        assertThat(succeeds("prune -Dall -Ddrop -Dwarehouse.schema=pr")).contains("Nothing to prune");
    }

    @Test
    @Variant
    default void aSelectionInASandboxFirstBuildsTheParentsThatAnEarlierPushLeft() {
        sums();
        model("stg", "", "select id, a * 2 as a, b from ${source('raw', 't')}");
        succeeds("build" + IN_SANDBOX);
        model("stg", "", "select id, a * 3 as a, b from ${source('raw', 't')}");
        assertThat(fails("show -Dselect=sum_a" + IN_SANDBOX)).contains("stg differs from analytics");
        succeeds("check" + IN_SANDBOX);
        succeeds("run -Dselect=sum_a" + IN_SANDBOX);
        assertRows("select n from pr.sum_a", "30");
    }

    @Test
    default void aSandboxGoesOnFromCopiesOfHistoryAndPositions() {
        source("id int, v varchar", "(1, 'a')");
        snapshot(CHECK_ALL + " target_schema='history'");
        project().write("models/streams.yml", "streams: [{name: changes, source: raw.t}]");
        String log = "materialized='incremental' unique_key=['id', 'v', 'kind']";
        model("log", log, "select id, v, __change_type as kind from ${stream('changes')}");
        model("versions", TABLE, "select count(*) as n from ${ref('s')}");
        succeeds("build -DasOf=2024-01-01");
        sql("insert into raw.t values (2, 'b')");

        for (String value : List.of("'junk'", "upper(v)")) {
            project()
                    .write(
                            "snapshots/s.sql",
                            "<@config " + CHECK_ALL + " target_schema='history'/> select id, cast(" + value
                                    + " as varchar) as v from ${source('raw', 't')}");
            model(
                    "log",
                    log,
                    "select id, cast(" + value + " as varchar) as v, __change_type as kind from ${stream('changes')}");
            succeeds("build -DasOf=2024-01-02" + IN_SANDBOX);
        }
        assertRows("select v from pr_history.s", "a", "A", "B");
        assertRows("select n from pr.versions", "3");
        assertRows("select * from pr.log", "2|B|INSERT");
        assertRows("select count(*) from history.s union all select count(*) from analytics.log", "1", "0");
    }

    @Test
    @Variant
    default void aMicrobatchInASandboxResumesWhereTheBaseIs() {
        source(
                "id int, at_time timestamp",
                "(1, timestamp '2024-01-01 10:00:00'), (2, timestamp '2024-01-03 10:00:00')");
        String config =
                "materialized='incremental' incremental_strategy='microbatch' event_time='at_time' batch_size='day' begin='2024-01-01' lookback=0";
        model("m", config, FROM_T);
        succeeds("run -DasOf=2024-01-03T12:00");
        model("m", config, "select id * 10 as id, at_time from ${source('raw', 't')}");
        assertThat(succeeds("run -DasOf=2024-01-03T13:00" + IN_SANDBOX)).contains("its SQL changed");
        assertRows("select id from pr.m", "1", "20");
    }

    @Test
    @Variant
    default void aSandboxWritesNothingOutsideAndNeverHoldsTheBaseBack() {
        sums();
        sql("create table raw.audit (n int)");
        project().write("warehouse.yml", "on-run-end: ['insert into raw.audit values (1)']");
        model("over", "", "select a from ${ref('stg')}");
        model(
                "sum_a",
                TABLE + " post_hook=['update ${this} set n = 7', 'delete from ${ref(\"sum_b\")}']",
                "select sum(a) as n from ${ref('stg')}");
        assertThat(succeeds("build -Dwarehouse.exactSchemas" + IN_SANDBOX)).contains("may write outside the sandbox");
        assertRows(
                "select n from pr.sum_a union all select n from analytics.sum_b union all select n from raw.audit",
                "7",
                "100");

        model("stg", "", "select id, b from ${source('raw', 't')}");
        succeeds("run -Dselect=stg");
        assertRows("select a from pr.over", "10");
    }

    @Test
    @Variant
    default void aSandboxTakesNoSchemaThatIsInUse() {
        model("m", TABLE + " schema='marts'", "select 1 as n");
        succeeds("run -Dwarehouse.exactSchemas");
        model("m", TABLE + " schema='marts'", "select 2 as n");
        assertThat(fails("run -Dwarehouse.schema=marts -Dbase=analytics"))
                .contains("the schema marts, which is in use");
        assertThat(fails("run -Dbase=analytics")).contains("cannot be a sandbox of itself");
        assertThat(fails("run -Dwarehouse.schema=pr -Dbase=analytcs")).contains("nothing of shop has been built");
        succeeds("run" + IN_SANDBOX);
        assertThat(fails("run -Dwarehouse.schema=pr_marts -Dbase=analytics"))
                .contains("the schema pr_marts, which is in use");
        assertThat(succeeds("diff" + IN_SANDBOX)).contains("1 added, 1 removed");
        assertRows("select n from marts.m", "1");
    }

    @Test
    @Variant
    default void aSourceThatASeedFillsFollowsTheSeedIntoTheSandboxAndNoPipeRuns() {
        project().write("seeds/codes.csv", "code\n1\n");
        project().write("models/own.yml", """
                sources:
                  - {name: own, schema: analytics, tables: [{name: codes}]}
                  - {name: landed, schema: raw, tables: [{name: e, columns: [{name: id, data_type: integer}]}]}
                pipes: [{name: p, into: landed.e, files: {path: landing/*.csv}}]
                """);
        project().write("./landing/a.csv", "id\n10\n");
        model("m", TABLE, "select sum(code + id) as n from ${source('own', 'codes')}, ${source('landed', 'e')}");
        succeeds("build");
        project().write("./landing/b.csv", "id\n20\n");
        assertThat(succeeds("build" + IN_SANDBOX)).contains("nothing that it takes differs");
        project().write("seeds/codes.csv", "code\n2\n");
        succeeds("build" + IN_SANDBOX);
        assertRows("select n from pr.m union all select n from analytics.m", "12", "11");
        assertThat(fails("ingest" + IN_SANDBOX)).contains("no pipe runs");
    }
}
