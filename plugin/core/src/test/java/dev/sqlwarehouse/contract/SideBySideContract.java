package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** A second run starts and ends while the first is in the middle of a node. */
interface SideBySideContract extends OnEngine {
    String NO_WAIT = " -Dwarehouse.lockTimeout=0";
    String APPENDING =
            "select id from ${source('raw', 't')} <#if is_incremental()> where id > (select max(id) from ${this}) </#if>";

    @Test
    default void aRunOfOtherNodesDoesNotWaitAndLeavesTheFirstOnesScratchTablesAlone() {
        source("id int", "(1)");
        model("slow", "materialized='incremental' unique_key='a'", "select 4711 as a");
        model("quick", "materialized='incremental'", APPENDING);
        List<String> said = new ArrayList<>();
        // The slow model's rows are staged by now, and their keys are being checked.
        project().interleave("having count(*) > 1", () -> {
            said.add(succeeds("run -Dselect=quick" + NO_WAIT));
            said.add(fails("run -Dselect=slow" + NO_WAIT));
            said.add(fails("prune -Ddrop" + NO_WAIT));
        });

        succeeds("run -Dselect=slow");

        assertThat(said.get(1)).contains("is locked by warehouse:run of shop");
        assertThat(said.get(2)).contains("is locked by warehouse:run of shop");
        assertRows("select a, id from analytics.slow, analytics.quick", "4711|1");
        assertRows("select count(distinct run_number) from analytics__state.node_runs where status = 'success'", "2");
        assertNoScratch();
    }

    @Test
    @Variant
    default void aNodeGoesOnFromWhatARunThatOvertookItsOwnHasLeft() {
        assumeNodesAreHeldOneByOne();
        source("id int", "(1)");
        model("first", TABLE, "select 4711 as a");
        String afterFirst = "-- ${ref('first')}\n";
        model("log", "materialized='incremental'", afterFirst + APPENDING);
        model("copy", DYNAMIC, afterFirst + FROM_T);
        model("total", DYNAMIC, "select count(*) as n from ${ref('copy')}");
        project()
                .write(
                        "snapshots/s.sql",
                        "<@config " + CHECK_ALL + " hard_deletes='invalidate'/>\n" + afterFirst + FROM_T);
        succeeds("run -Dselect=first");
        project().interleave("4711", () -> {
            succeeds("build -Dexclude=first" + NO_WAIT);
            sql("insert into raw.t values (2)");
            succeeds("build -Dexclude=first" + NO_WAIT);
            sql("insert into raw.t values (3); delete from raw.t where id = 2");
        });

        assertThat(succeeds("build")).doesNotContain("first build");

        assertRows("select id from analytics.log", "1", "2", "3");
        assertRows("select n from analytics.total", "2");
        assertRows("select id, dbt_valid_to > dbt_valid_from from analytics.s", "1|NULL", "2|true", "3|NULL");
        succeeds("audit -Dselect=\"s total\"");
    }

    @Test
    @Variant
    default void theHistoryEndsWithTheLastBuildOfEachNodeAndNotTheLastRunToEnd() {
        assumeNodesAreHeldOneByOne();
        model("early", TABLE, "select ${var('version')} as a");
        model("late", TABLE, "select 4711 as a -- ${ref('early')}");
        project().interleave("4711", () -> succeeds("run -Dselect=early -Dvar.version=2" + NO_WAIT));

        succeeds("run -Dvar.version=1");

        assertThat(succeeds("ls -Dselect=state:modified -Dformat=csv -Dvar.version=1"))
                .contains("early");
    }

    @Test
    @Variant
    default void aRenameHoldsTheWholeWarehouseOnlyUntilItIsDone() {
        model("old", "materialized='incremental'", "select 1 as a");
        model("other", TABLE, "select 2 as a");
        succeeds("run");
        project().delete("models/old.sql");
        model("renamed", "materialized='incremental' renamed_from='old'", "select 4711 as a");
        List<Boolean> sideBySide = new ArrayList<>();
        for (int run = 0; run < 2; run++) {
            project()
                    .interleave(
                            "4711",
                            () -> sideBySide.add(project()
                                    .attempt("run -Dselect=other" + NO_WAIT)
                                    .succeeded()));
            succeeds("run -Dselect=renamed");
        }

        assertThat(sideBySide).containsExactly(false, true);
    }

    @Test
    @Variant
    default void anOvertakenPipeDatesItsLoadAfterTheOneBefore() {
        project().write("models/sources.yml", """
            sources: [{name: raw, tables: [{name: t, columns: [{name: id, data_type: integer}]}]}]
            pipes: [{name: files, into: raw.t, files: {path: "landing/*.csv"}}]""");
        project().write("./landing/1.csv", "id\n1\n");
        succeeds("ingest");
        sql("update raw.t set _loaded_at = _loaded_at + interval '1' hour");
        project().write("./landing/2.csv", "id\n2\n");

        succeeds("ingest");

        assertRows("select id from raw.t where _loaded_at > (select min(_loaded_at) from raw.t)", "2");
    }

    @Test
    @Variant
    default void anIncrementalModelIsNotBuiltOnWhatOtherCodePublishedMeanwhile() {
        assumeNodesAreHeldOneByOne();
        model("v", "", "select ${var('factor')} as n");
        model("gate", TABLE, "select 4711 as a -- ${ref('v')}");
        model(
                "i",
                "materialized='incremental' unique_key='a' on_logic_change='rebuild'",
                "select a, n from ${ref('v')}, ${ref('gate')} <#if is_incremental()> where false </#if>");
        project().interleave("4711", () -> succeeds("run -Dselect=v -Dvar.factor=10" + NO_WAIT));

        assertThat(fails("run -Dvar.factor=100")).contains("another run has built v from other code or vars");
        succeeds("run -Dvar.factor=100");

        assertRows("select n from analytics.i", "100");
    }

    private void assumeNodesAreHeldOneByOne() {
        Assumptions.assumeTrue(engine() != TestEngine.TRINO, "a run on Trino takes all its nodes at the start");
    }
}
