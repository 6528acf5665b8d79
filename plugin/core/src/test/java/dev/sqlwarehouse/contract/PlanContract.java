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
    @Variant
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
    @Variant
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

    @Test
    @Variant
    default void aRenamedKeyOrInputRebuildsNothingAndAPlanNamesWhatWouldBeDiscarded() throws IOException {
        String rebuilt = "materialized='incremental' on_logic_change='rebuild' ";
        source("id int, a int", "(1, 1), (2, 2)");
        model("stg", "", "select id, a from ${source('raw', 't')}");
        model("m", rebuilt + "unique_key='id'", "select id, a from ${ref('stg')}");
        succeeds("run");
        sql("delete from raw.t where id = 2");

        Files.delete(project().file("models/stg.sql"));
        model("staged", "renamed_from='stg'", "select id, ${var('a', 'a')} from ${source('raw', 't')}");
        model("m", rebuilt + "unique_key='kid'", "select id as kid, a from ${ref('staged')}");
        project().write("models/m.yml", "models: [{name: m, columns: [{name: kid, renamed_from: id}]}]");
        assertThat(succeeds("plan")).doesNotContain("discarded");
        succeeds("run");
        assertRows("select kid from analytics.m", "1", "2");

        assertThat(succeeds("plan -Dvar.a=(a*2)a"))
                .contains(
                        "1 to rebuild", "would be discarded", "m has 2 rows: rebuilt, because staged changed upstream");
    }

    @Test
    @Variant
    default void aModelHearsAgainWhenTheIncrementalModelAboveItIsRebuilt() {
        incrementalOverAView("");
        model(
                "below",
                "materialized='incremental' on_logic_change='rebuild'",
                "select * from ${ref('m')} <#if is_incremental()> where id > (select max(id) from ${this})</#if>");
        succeeds("run");
        succeeds("run -Dvar.a=2");
        assertThat(succeeds("run -Dvar.a=2")).doesNotContain("rebuilt");
        succeeds("run -Dvar.a=2 -DfullRefresh -Dselect=m");
        assertThat(succeeds("run -Dvar.a=2")).contains("rebuilt, because m was rebuilt");
        assertRows("select a from analytics.below", "2");
        assertThat(succeeds("run -Dvar.a=2")).doesNotContain("rebuilt");
    }

    @Test
    @Variant
    default void whatBecomesOfStoredRowsReachesTheReaders() {
        source("id int", "(1)");
        model("reader", TABLE, "select * from ${ref('m')}");
        String query = "select id from ${source('raw', 't')}";
        model("m", "materialized='incremental'", query);
        succeeds("run");
        for (String config : List.of(
                "on_schema_change='append_new_columns'", "full_refresh=true", "alias='other'", "schema='marts'")) {
            model("m", "materialized='incremental' " + config, query);
            assertThat(config.matches("(alias|schema).*") ? fails("plan") : succeeds("plan"))
                    .as(config)
                    .contains("any row may differ", "reaches reader");
        }
        assertThat(fails("plan")).contains("analytics.m (incremental) stays with its history");
        assertThat(succeeds("run" + IN_SANDBOX)).doesNotContain("Copying");
        assertThat(fails("run")).contains("its history is in analytics.m", "move that table");
        succeeds("run -DfullRefresh");
    }

    @Test
    @Variant
    default void aStreamsModeAndASourcesEventTimeArePartOfTheirReaders() {
        source("id int, one date, two date", "(1, date '2024-01-01', date '2024-01-01')");
        String declarations = """
                sources: [{name: events, schema: raw, tables: [{name: t, config: {event_time: %s}}]}]
                streams: [{name: changes, source: raw.t, mode: %s}]
                """;
        project().write("models/more.yml", declarations.formatted("one", "standard"));
        model("consumer", "materialized='incremental' unique_key='id'", "select id from ${stream('changes')}");
        model(
                "batched",
                "materialized='incremental' incremental_strategy='microbatch' event_time='one' batch_size='day' begin='2024-01-01'",
                "select * from ${source('events', 't')}");
        succeeds("run -DasOf=2024-01-02");
        project().write("models/more.yml", declarations.formatted("two", "append_only"));
        assertThat(succeeds("plan -DasOf=2024-01-02"))
                .contains("2 changed", "from standard to append_only", "from one to two");
    }
}
