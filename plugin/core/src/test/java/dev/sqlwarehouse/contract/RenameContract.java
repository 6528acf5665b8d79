package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** {@code renamed_from}, on columns and on nodes. */
interface RenameContract extends OnEngine {
    String KEYED = "materialized='incremental' unique_key='id' ";
    String AS_W = "select id, v as w from ${source('raw', 't')}";

    @Test
    default void aRenamedColumnAndNodeKeepTheirHistoryAndTheirReaders() throws IOException {
        source("id int, v varchar", "(1, 'a'), (2, 'b')");
        model("old", KEYED + "indexes=[{'columns': ['v']}]", FROM_T);
        snapshot(CHECK_ALL + " alias='old_s'");
        project().write("models/streams.yml", "streams: [{name: changes, model: old}]");
        String log = "materialized='incremental' unique_key=['id', 'v', 'kind']";
        model("log", log, "select id, v, __change_type as kind from ${stream('changes')}");
        model("over", "", "select v from ${ref('old')}");
        succeeds("build -DasOf=2024-01-01");

        sql("delete from raw.t where id = 1; update raw.t set v = 'c'");
        Files.delete(project().file("models/old.sql"));
        model("m", KEYED + "indexes=[{'columns': ['w']}] renamed_from='old' on_logic_change='rebuild'", AS_W);
        project().write("snapshots/s.sql", "<@config " + CHECK_ALL + " renamed_from='old_s'/> " + AS_W);
        project().write("models/streams.yml", """
                streams: [{name: changes, model: m}]
                models: [{name: m, columns: [{name: w, renamed_from: v}]}]
                snapshots: [{name: s, columns: [{name: w, renamed_from: v}]}]
                """);
        model("log", log, "select id, w as v, __change_type as kind from ${stream('changes')}");
        model("over", "", "select w from ${ref('m')}");
        assertThat(succeeds("prune -Ddrop")).contains("Nothing to prune");
        assertThat(succeeds("plan"))
                .contains("is renamed from analytics.old\n", "renames the column v to w")
                .doesNotContain("No longer defined");

        assertThat(succeeds("build -DasOf=2024-01-02")).contains("renamed from old; renamed v to w");
        assertThat(succeeds("build -DasOf=2024-01-03")).doesNotContain("renamed", "[WARN]");
        assertRows("select w from analytics.over", "a", "c");
        assertRows("select id, w from analytics.s", "1|a", "2|b", "2|c");
        assertRows("select * from analytics.log", "2|b|DELETE", "2|c|INSERT");
        assertThat(project().relations("analytics")).containsExactly("log", "m", "over", "s");
    }

    @Test
    @Variant
    default void aRenameIsTakenBackIfItsBuildFails() {
        source("id int, v varchar", "(1, 'a')");
        model("m", KEYED + "alias='old' indexes=[{'columns': ['v']}]", FROM_T);
        succeeds("build");
        model("m", KEYED + "renamed_from='old' on_schema_change='sync_all_columns'", FROM_T);
        project().write("models/m.yml", "models: [{name: m, columns: [{name: w, renamed_from: v}]}]");
        assertThat(fails("build")).contains("the query gives the old name and not the new");
        assertRows("select id, v from analytics.old", "1|a");

        sql("delete from raw.t");
        model("m", KEYED + "renamed_from='old'", AS_W);
        succeeds("build");
        assertRows("select id, w from analytics.m", "1|a");
    }

    @Test
    @Variant
    default void aViewThatTheRunDoesNotReplaceStillWorksAfterARename() {
        source("id int, v varchar", "(1, 'a')");
        model("m", KEYED + "alias='old'", FROM_T);
        succeeds("run");
        sql("create view raw.report as select v from analytics.old");
        model("m", KEYED + "renamed_from='old'", FROM_T);
        TestProject.Result result = project().attempt("run");
        assertThat(result.succeeded()).as(result.output()).isEqualTo(engine() == TestEngine.POSTGRES);
        assertRows("select v from raw.report", "a");
    }

    @Test
    @Variant
    default void oneColumnMayTakeTheNameThatAnotherGivesUp() {
        source("id int, a int, b int", "(1, 2, 3)");
        model("m", KEYED, FROM_T + " as t");
        succeeds("run");
        sql("delete from raw.t");
        model("m", KEYED, "select id, t.a as b, t.b as c from ${source('raw', 't')} as t");
        project()
                .write(
                        "models/m.yml",
                        "models: [{name: m, columns: [{name: b, renamed_from: a}, {name: c, renamed_from: b}]}]");
        for (int run = 0; run < 2; run++) {
            assertThat(succeeds("run")).doesNotContain("[WARN]");
            assertRows("select b, c from analytics.m", "2|3");
        }
    }

    @Test
    @Variant
    default void aLikeColumnInPlaceOfAnotherSuggestsARenameAndANameInUseIsRefused() {
        source("id int, v varchar", "(1, 'a')");
        model("m", KEYED, FROM_T);
        snapshot(CHECK_ALL);
        succeeds("build -DasOf=2024-01-01");
        model("m", KEYED, AS_W);
        assertThat(fails("run"))
                .containsPattern(
                        "Fix: if this is a rename.*\\{name: w, renamed_from: v}; otherwise set on_schema_change");
        project().write("snapshots/s.sql", "<@config " + CHECK_ALL + "/> " + AS_W);
        assertThat(fails("snapshot -DdryRun")).contains("{name: w, renamed_from: v}");

        model("later", KEYED + "renamed_from='m'", FROM_T);
        assertThat(fails("run")).contains("m claims it too");
    }

    @Test
    @Variant
    default void aRenameAloneRebuildsNothingAndHidesNoOtherChange() {
        source("id int, v varchar", "(1, 'a')");
        String later = " <#if is_incremental()> where id > (select max(id) from ${this})</#if>";
        model("first", KEYED + "on_logic_change='rebuild'", FROM_T + later);
        succeeds("run");
        model("first", "enabled=false", FROM_T);
        model("second", KEYED + "on_logic_change='rebuild' renamed_from='first'", FROM_T + later);
        assertThat(succeeds("run")).contains("renamed from first; merge");
        model("second", "enabled=false", FROM_T);
        model(
                "third",
                KEYED + "on_logic_change='rebuild' renamed_from='second'",
                "select id, upper(v) as v from ${source('raw', 't')}" + later);
        assertThat(succeeds("run")).contains("renamed from second; rebuilt, because its SQL changed");
    }
}
