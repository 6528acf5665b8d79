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
}
