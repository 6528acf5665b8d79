package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A model that qualifies columns by its input's name works wherever other rows are put in that input's place. */
interface HoleContract extends OnEngine {
    @Test
    @Variant
    default void inputsKeepTheirNamesWhereverAHoleIsFilled() {
        source("id int, seen date", "(1, date '2024-01-01')");
        project().write("models/sources.yml", """
                sources: [{name: raw, tables: [{name: t, event_time: seen}]}]
                streams: [{name: news, source: raw.t, show_initial_rows: true}]
                unit_tests:
                  - {name: passes_ids, model: keyed, given: [{input: "ref('items')", rows: [{id: 7}]}], expect: {rows: [{id: 7}]}}
                """);
        model("items", "materialized='ephemeral'", "select t.id from ${source('raw', 't')}");
        model(
                "keyed",
                DYNAMIC,
                "select items.id, count(${ref('items')}.id) as n from ${ref('items')} group by items.id");
        model(
                "batched",
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='year' begin='2024-01-01'",
                "select t.id, t.seen from ${source('raw', 't')}");
        model("streamed", "materialized='incremental' unique_key='id'", "select news.id from ${stream('news')}");
        project().write("tests/positive.sql", "select keyed.id from ${ref('keyed')} where keyed.n < 1");

        succeeds("check -DasOf=2024-06-01");
        succeeds("build -DasOf=2024-06-01");
        sql("insert into raw.t values (2, date '2024-01-02')");

        assertThat(succeeds("build -DasOf=2024-06-01")).contains(byTotals("id", "1 key"));
        assertRows(
                "select id from analytics.keyed join analytics.batched using (id) join analytics.streamed using (id)",
                "1",
                "2");
    }

    @Test
    @Variant
    default void noAliasCapturesANameThatTheQueryGivesItself() {
        source("id int", "(1), (3)");
        model("few", "materialized='ephemeral'", "select 1 as id union all select 2");
        model(
                "by_alias",
                "",
                "select few.id from ${source('raw', 't')} few where exists (select 1 from ${ref('few')} where id = few.id)");
        model("by_cte", "", "with few as (select 2 as n) select few.n from few join ${ref('few')} on id = few.n");
        model("a", "schema='a' alias='same'", "select 1 as id union all select 2");
        model("b", "schema='b' alias='same'", "select 1 as id");
        model(
                "apart",
                "",
                "select id from ${ref('a')} where not exists (select 1 from ${ref('b')} where ${ref('b')}.id = ${ref('a')}.id)");
        project().write("models/unit.yml", """
                unit_tests:
                  - name: keeps_namesakes_apart
                    model: apart
                    given: [{input: "ref('a')", rows: [{id: 7}, {id: 8}]}, {input: "ref('b')", rows: [{id: 7}]}]
                    expect: {rows: [{id: 8}]}
                """);

        succeeds("build");

        assertRows("select id from analytics.by_alias", "1");
        assertRows("select n from analytics.by_cte", "2");
    }

    @Test
    @Variant
    default void aTableThatAnEphemeralModelSpellsOutIsFilledLikeAHole() {
        source("id int, \"offset\" int, seen date", "(1, 0, date '2024-01-01'), (2, 0, date '2024-01-02')");
        project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t, event_time: seen}]}]");
        model("counted", "materialized='ephemeral'", "select count(*) as n, 0 as \"offset\" from raw.t");
        model(
                "batched",
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='day' begin='2024-01-01'",
                "select t.seen, a.n from ${ref('counted')} a join ${ref('counted')} b on a.offset = b.offset, ${source('raw', 't')}");

        succeeds("run -DasOf=2024-01-02T12:00:00Z");

        assertRows("select n from analytics.batched", "1", "1");
    }
}
