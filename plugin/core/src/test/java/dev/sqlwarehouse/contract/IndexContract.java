package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** For the engines that have indexes. */
interface IndexContract extends OnEngine {

    @Test
    default void indexOutlivesARebuild() {
        model("m", TABLE, "select 1 as a");
        succeeds("run");
        sql("create unique index by_a on analytics.m (a)");
        succeeds("run");

        model("m", TABLE, "select 2 as a union all select 2");

        assertThat(fails("run")).contains("by_a");
        assertRows("select a from analytics.m", "1");
    }

    @Test
    default void uniqueIndexGoesWithEveryWayOfDeletingAndInserting() {
        String index = " indexes=[{'columns': ['id'], 'unique': true}]";
        source("id int, v int, seen date", "(1, 1, date '2024-01-01')");
        model(
                "keys",
                "materialized='incremental' incremental_strategy='delete+insert' unique_key='id'" + index,
                FROM_T);
        model(
                "periods",
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='day' begin='2024-01-01'"
                        + index,
                FROM_T);
        model("refreshed", DYNAMIC + index, FROM_T);
        succeeds("run -DasOf=2024-01-01");
        sql("update raw.t set v = 2");

        succeeds("run -DasOf=2024-01-01");

        assertRows("select k.v, p.v, r.v from analytics.keys k, analytics.periods p, analytics.refreshed r", "2|2|2");
    }
}
