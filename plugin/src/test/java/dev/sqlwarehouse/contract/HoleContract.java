package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A model that qualifies columns by its input's name works wherever other rows are put in that input's place. */
interface HoleContract extends OnEngine {
    @Test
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

        assertThat(succeeds("build -DasOf=2024-06-01")).contains("incremental by id: 1 key");
        assertRows(
                "select id from analytics.keyed join analytics.batched using (id) join analytics.streamed using (id)",
                "1",
                "2");
    }
}
