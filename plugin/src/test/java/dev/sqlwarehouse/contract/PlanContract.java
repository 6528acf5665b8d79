package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What a change reaches, as {@code plan} and {@code on_logic_change} tell it. */
interface PlanContract extends OnEngine {
    private void incrementalOverAView(String config) {
        source("id int, a int, b int", "(1, 1, 1)");
        model("stg", "", "select id, a * ${var('a', 1)} as a, b * ${var('b', 1)} as b from ${source('raw', 't')}");
        model(
                "m",
                "materialized='incremental' unique_key='id' " + config,
                "select id, a from ${ref('stg')} <#if is_incremental()> where id > (select max(id) from ${this})</#if>");
        model("other", TABLE, "select sum(b) as n from ${ref('stg')}");
        model("gone", TABLE, "select 1 as n");
        succeeds("run");
    }

    @Test
    default void aPlanTellsWhatAChangeReachesAndWritesNothing() throws IOException {
        incrementalOverAView("");
        assertThat(succeeds("plan")).contains("no changes; 4 unchanged");
        Files.delete(project().file("models/gone.sql"));
        model("fresh", "", "select 2 as n");
        List<String> statements = new CopyOnWriteArrayList<>();
        project().beforeStatement(statements::add);

        assertThat(succeeds("plan -Dvar.a=2" + IN_SANDBOX))
                .contains(
                        "1 new, 1 changed, 1 reached, 1 removed; 1 unchanged",
                        "may differ in a",
                        "reaches m\n",
                        "m has 1 row",
                        "analytics.gone (table) stays")
                .contains(
                        "-select id, a * 1 as a, b * 1 as b from raw.t",
                        "+select id, a * 2 as a, b * 1 as b from raw.t");
        assertThat(statements)
                .noneMatch(statement -> statement.matches("(?is)(create|insert|update|merge|delete|drop|alter) .*"));
    }

    @Test
    @Variant
    default void aPlanShowsColumnsAndFailsWhereTheBuildWould() {
        incrementalOverAView("");
        model("other", TABLE, "select cast(sum(b) as varchar) as n, 1 as extra from ${ref('stg')}");
        model("m", "materialized='incremental' unique_key='id'", "select id, a as z from ${ref('stg')}");
        assertThat(fails("plan -Doutput=plan.md")).contains("{name: z, renamed_from: a}");
        assertThat(project().read("./plan.md"))
                .contains(
                        "#### The build would be refused",
                        "adds the column `extra`",
                        "keeps the column `n`, with the type `varchar`",
                        "```diff");
        assertThat(fails("plan -Dformat=json")).contains("\"refused\":true", "\"changed_values\":[\"n\",\"extra\"]");
    }

    @Test
    default void anIncrementalModelHearsOnceOfAChangeThatReachesIt() {
        incrementalOverAView("");
        assertThat(succeeds("run -Dvar.b=2")).doesNotContain("[WARN]");
        assertThat(succeeds("run -Dvar.a=2")).contains("stg changed upstream", "-DfullRefresh");
        assertThat(succeeds("run -Dvar.a=2")).doesNotContain("[WARN]");
    }

    @Test
    @Variant
    default void aModelIsRebuiltForAChangeOnlyOnceThatHasArrivedAndNeverForAComment() {
        incrementalOverAView("on_logic_change='rebuild'");
        sql("update raw.t set a = 5");
        project()
                .write(
                        "models/m.sql",
                        "-- a remark\n" + project().read("models/m.sql").replace("select id, a", "select\n  id,\n  a"));
        succeeds("run");
        succeeds("run -Dselect=m -Dvar.a=2");
        assertRows("select a from analytics.m", "1");

        succeeds("run -Dselect=stg -Dvar.a=2");
        assertThat(succeeds("run -Dselect=m -Dvar.a=2")).contains("rebuilt, because stg changed upstream");
        assertRows("select a from analytics.m", "10");
    }
}
