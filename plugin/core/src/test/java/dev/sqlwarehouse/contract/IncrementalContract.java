package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Incremental strategies, keys and schema changes. */
interface IncrementalContract extends OnEngine {
    default void incremental(String config) {
        model("m", "materialized='incremental' " + config, FROM_T);
    }

    @Test
    default void mergesOnATupleInWhichNullMatchesNull() {
        incremental("unique_key=['a', 'b']");
        source("a int, b varchar, v int", "(1, 'x', 0), (1, '', 0), (1, null, 0), (null, null, 0)");
        succeeds("run");
        source("a int, b varchar, v int", "(1, null, 1), (null, null, 1), (2, 'x', 1)");
        succeeds("run");

        assertRows("select * from analytics.m", "1|x|0", "1||0", "1|NULL|1", "NULL|NULL|1", "2|x|1");

        succeeds("run -DfullRefresh");
        assertRows("select count(*) from analytics.m", "3");
    }

    @Test
    @Variant
    default void appendsAfterAWatermarkAndIgnoresTheFlagWhereTold() {
        model(
                "m",
                "materialized='incremental' full_refresh=false",
                FROM_T + " <#if is_incremental()> where id > (select max(id) from ${this}) </#if>");
        source("id int", "(1), (2)");
        succeeds("run");
        source("id int", "(2), (3)");
        succeeds("run -DfullRefresh");

        assertRows("select id from analytics.m", "1", "2", "3");
    }

    @Test
    default void deleteInsertReplacesAllRowsOfEachKey() {
        incremental("unique_key='k' incremental_strategy='delete+insert'");
        source("k int, v int", "(1, 1), (1, 2), (2, 1), (null, 1), (null, 2)");
        succeeds("run");
        source("k int, v int", "(1, 7), (1, 7), (1, 8), (null, 9)");
        succeeds("run");

        assertRows("select * from analytics.m", "1|7", "1|7", "1|8", "2|1", "NULL|9");
    }

    @Test
    @Variant
    default void mergeLeavesUnlistedColumnsAloneAlsoWhenItRewrites() {
        incremental("unique_key='id' merge_exclude_columns=['first_seen']");
        source("id int, first_seen int, v int", "(1, 1, 1), (2, null, 1)");
        succeeds("run");
        source("id int, first_seen int, v int", "(1, 2, 2)");
        succeeds("run");
        incremental("unique_key='id' merge_update_columns=['v']");
        source("id int, first_seen int, v bigint", "(2, 3, 3000000000), (3, 3, 3)");
        assertThat(succeeds("run")).contains("widened v to bigint");

        assertRows("select * from analytics.m", "1|1|2", "2|NULL|3000000000", "3|3|3");
    }

    @Test
    @Variant
    default void duplicatesAreRefusedOnEveryBuildUnlessAWinnerIsPicked() {
        incremental("unique_key='id'");
        source("id int, n int", "(4711, 1), (4711, 3), (4711, null), (null, 1), (null, 2)");
        assertThat(fails("run")).contains("2 duplicate keys", "id=4711 (3 rows)", "id=NULL (2 rows)");
        assertThat(project().relations("analytics")).isEmpty();

        incremental("unique_key='id' dedupe_by='n desc'");
        succeeds("run");
        assertRows("select * from analytics.m", "4711|3", "NULL|2");

        incremental("unique_key='id'");
        assertThat(fails("run")).contains("2 duplicate keys");
    }

    @Test
    @Variant
    default void appendHoldsADeclaredKey() {
        incremental("unique_key='id' incremental_strategy='append'");
        source("id int", "(1)");
        succeeds("run");

        assertThat(fails("run")).contains("would duplicate", "id=1");
    }

    @Test
    default void eachPolicyForChangedColumns() {
        List<String> policies = List.of("fail", "ignore", "append_new_columns", "sync_all_columns");
        policies.forEach(policy -> model(
                "m_" + policy, "materialized='incremental' unique_key='id' on_schema_change='" + policy + "'", FROM_T));
        source("id int, gone int, kept int", "(1, 1, 1), (2, 1, 1)");
        succeeds("run");
        sql("create view raw.dashboard " + followingItsColumns() + " as select * from analytics.m_append_new_columns");
        source("kept int, \"order total\" int, id int", "(2, 2, 2), (3, 3, 3)");

        assertThat(fails("run")).contains("new: [order total]; missing: [gone]", "3 built, 1 error");

        assertRows("select * from analytics.m_fail", "1|1|1", "2|1|1");
        assertRows("select * from analytics.m_ignore", "1|1|1", "2|1|2", "3|NULL|3");
        assertRows("select * from analytics.m_append_new_columns", "1|1|1|NULL", "2|1|2|2", "3|NULL|3|3");
        assertRows("select * from analytics.m_sync_all_columns", "1|1|NULL", "2|2|2", "3|3|3");
        assertRows("select id from raw.dashboard", "1", "2", "3");
    }

    @Test
    default void aContractWidensAColumnEvenByAnEmptyBatch() {
        source("id int", "(1)");
        for (String type : List.of("integer", "bigint")) {
            model(
                    "m",
                    "materialized='incremental' contract={'enforced': true}",
                    "select cast(id as " + type
                            + ") as id from ${source('raw', 't')} <#if is_incremental()>where false</#if>");
            project().write("models/m.yml", "models: [{name: m, columns: [{name: id, data_type: " + type + "}]}]");
            succeeds("run");
            assertThat(project().columns("analytics.m")).containsExactly("id " + type);
        }
        assertRows("select id from analytics.m", "1");
    }
}
