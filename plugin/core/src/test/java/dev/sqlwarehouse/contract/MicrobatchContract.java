package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Microbatch models, together with keys, tests, rebuilds and ephemeral models. */
interface MicrobatchContract extends OnEngine {
    default void microbatch(String config, String query) {
        project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t, event_time: seen}]}]");
        model(
                "m",
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='day' begin='2024-01-01' "
                        + config,
                query);
    }

    @Test
    @Variant
    default void keyIsHeldOnceInItsLatestPeriodAndAFailedRebuildKeepsTheTable() {
        source(
                "id int, v varchar, seen date",
                "(1, '1', date '2024-01-01'), (1, '2', date '2024-01-02'), (null, '3', date '2024-01-01')");
        microbatch("unique_key='id'", "select id, cast(v as int) as v, seen from ${source('raw', 't')}");
        succeeds("run -DasOf=2024-01-02");
        assertRows("select id, v from analytics.m", "1|2", "NULL|3");

        sql("update raw.t set v = case when v = '2' then 'oops' else '9' end");
        fails("run -DasOf=2024-01-02 -DfullRefresh");

        assertRows("select id, v from analytics.m", "1|2", "NULL|3");
        assertNoScratch();
    }

    @Test
    default void aTableThatAnotherToolFilledGoesOnFromItsLatestRow() {
        source(
                "id int, seen date",
                "(3, date '2024-01-03'), (4, date '2024-01-04'), (5, date '2024-01-05'), (6, date '2024-01-06')");
        sql("create schema analytics");
        sql(
                "create table analytics.m as select * from (values (1, date '2024-01-01'), (4, date '2024-01-04')) as v(id, seen)");
        microbatch("", FROM_T);
        succeeds("run -DasOf=2024-01-06");
        assertRows("select id from analytics.m", "1", "3", "4", "5", "6");
    }

    @Test
    @Variant
    default void backfillLeavesALaterRowAndARowThatMovesBackIsNotLost() {
        source("id int, seen date", "(1, date '2024-01-01'), (1, date '2024-01-03'), (2, date '2024-01-03')");
        microbatch("unique_key='id' indexes=[{'columns': ['id'], 'unique': true}]", FROM_T);
        succeeds("run -DasOf=2024-01-03");

        succeeds("run -DeventTimeStart=2024-01-01 -DeventTimeEnd=2024-01-02");
        sql("update raw.t set seen = date '2024-01-02' where id = 2");
        succeeds("run -DasOf=2024-01-03");

        assertRows("select * from analytics.m", "1|2024-01-03", "2|2024-01-02");
    }

    @Test
    @Variant
    default void testsJudgeTheFinishedTableWhichLaterBatchesCanRead() {
        source("n int, seen date", "(1, date '2024-01-01'), (2, date '2024-01-02'), (4, date '2024-01-03')");
        microbatch("", """
                select seen, n <#if is_incremental()> + coalesce((select max(total) from ${this} as b where b.seen < t.seen), 0) </#if> as total
                from ${source('raw', 't')}""");
        project().write("tests/complete.sql", "select 1 as bad from ${ref('m')} having max(total) <> ${var('total')}");
        succeeds("build -DasOf=2024-01-02 -Dvar.total=3");

        assertThat(fails("build -DasOf=2024-01-03 -Dvar.total=8")).contains("keeps its previous rows");
        assertRows("select total from analytics.m", "1", "3");
        assertThat(succeeds("build -DasOf=2024-01-03 -Dvar.total=7")).contains("3 batches through 2024-01-03");
        assertRows("select total from analytics.m", "1", "3", "7");
    }

    @Test
    @Variant
    default void ephemeralInputIsFilteredByItsEventTime() {
        source("seen date", "(date '2024-01-01'), (date '2024-01-02'), (date '2024-01-02')");
        model("e", "materialized='ephemeral' event_time='seen'", "select * from ${source('raw', 't')}");
        model(
                "m",
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='day' begin='2024-01-01'",
                "select max(e.seen) as seen, count(*) as n from ${ref('e')}");

        succeeds("run -DasOf=2024-01-02");

        assertRows("select * from analytics.m", "2024-01-01|1", "2024-01-02|2");
    }

    @Test
    @Variant
    default void noBatchIsPublishedWithoutItsPostHook() {
        source("v varchar, seen date", "('1', date '2024-01-01'), ('oops', date '2024-01-02')");
        microbatch(
                "post_hook='update ${this} set v = 0'", "select cast(v as int) as v, seen from ${source('raw', 't')}");
        fails("run -DasOf=2024-01-02");
        assertThat(project().relations("analytics")).isEmpty();
    }

    @Test
    @Variant
    default void anotherBatchSizeKeepsToItsOwnPeriods() {
        source("seen date", "(date '2024-01-01'), (date '2024-01-02'), (date '2024-01-20')");
        microbatch(
                "lookback=0", "select max(seen) as seen, count(*) as n from ${source('raw', 't')} having count(*) > 0");
        succeeds("run -DasOf=2024-01-02");
        project().write("models/m.sql", project().read("models/m.sql").replace("'day'", "'month'"));
        succeeds("run -DasOf=2024-02-01");
        assertRows("select * from analytics.m", "2024-01-20|3");
    }
}
