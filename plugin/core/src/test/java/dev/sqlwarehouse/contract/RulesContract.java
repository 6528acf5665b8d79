package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** Constraints, incremental predicates, and how tests count and keep their bad rows. */
interface RulesContract extends OnEngine {
    @Test
    @Variant
    default void constraintsHoldOnEveryWrite() {
        source("id int, n int, boss int, shop int", "(1, 1, null, 7)");
        model("shops", TABLE, "select 7 as id");
        model("m", "materialized='incremental' contract={'enforced': true}", FROM_T);
        project().write("models/m.yml", """
                models:
                  - name: m
                    constraints: [{type: unique, columns: [boss, n]}]
                    columns:
                      - {name: id, data_type: integer, constraints: [{type: primary_key}]}
                      - {name: n, data_type: integer, constraints: [{type: check, expression: n > 0}]}
                      - {name: boss, data_type: integer, constraints: [{type: foreign_key, to: "ref('m')", to_columns: [id]}]}
                      - {name: shop, data_type: integer, constraints: [{type: not_null}, {type: foreign_key, expression: "${ref('shops')} (id)"}]}
                """);
        succeeds("run -Dselect=m");

        Map.of(
                        "(2, -1, null, 7)", "check (n > 0)",
                        "(1, 2, null, 7)", "primary key (id)",
                        "(2, 2, 9, 7)", "foreign key (boss)",
                        "(2, 2, 1, 8)", "foreign key (shop)",
                        "(2, 2, 1, 7), (3, 2, 1, 7)", "unique (boss, n)")
                .forEach((rows, constraint) -> {
                    sql("delete from raw.t; insert into raw.t values " + rows);
                    assertThat(fails("run -Dselect=m")).contains("models/m.yml:", constraint);
                });
        sql("delete from raw.t; insert into raw.t values (2, null, 3, 7), (3, 1, null, 7)");
        succeeds("run");

        assertRows("select id from analytics.m", "1", "2", "3");
    }

    @Test
    @Variant
    default void predicatesNeverDoubleAKey() {
        source("id int, day int, v int", "(1, 1, 0), (2, 5, 0)");
        String config =
                "materialized='incremental' unique_key='id' incremental_predicates=['DBT_INTERNAL_DEST.day >= 3', 'dbt_internal_dest.v <= dbt_internal_source.v']";
        model("merged", config, FROM_T);
        model("replaced", config + " incremental_strategy='delete+insert'", FROM_T);
        succeeds("run");
        sql("delete from raw.t; insert into raw.t values (2, 5, 1), (3, 1, 1)");
        succeeds("run");
        sql("delete from raw.t; insert into raw.t values (1, 9, 2), (2, 5, 2)");

        assertThat(fails("run"))
                .contains(
                        "models/merged.sql:1: the table has the keys of 1 row (id=1) outside",
                        "models/replaced.sql:1:");

        assertRows("select id, v from analytics.merged", "1|0", "2|1", "3|1");
        assertRows("select id, v from analytics.replaced", "1|0", "2|1", "3|1");
    }

    @Test
    @Variant
    default void aViewOfBadRowsFollowsItsTableAndNeverBlocksIt() {
        source("id int, extra int", "(1, 0), (null, 0)");
        model("m", TABLE, FROM_T);
        String tests =
                "models: [{name: m, columns: [{name: id, data_tests: [{not_null: {config: {store_failures_as: view, error_if: '>1'}}}]}]}]";
        project().write("models/m.yml", tests);
        String kept = "select count(*) from analytics_dbt_test__audit.not_null_m_id";
        succeeds("build");
        assertRows(kept, "1");

        model("m", TABLE, "select id from ${source('raw', 't')} where id is not null");
        assertThat(succeeds("run")).doesNotContain("WARN");
        assertRows(kept, "0");

        model("m", TABLE, "select cast(null as int) as id from ${source('raw', 't')}");
        fails("build");
        assertRows(kept, "2");

        succeeds("test");
        sql("insert into analytics.m values (null)");
        assertRows(kept, "1");
    }

    @Test
    @Variant
    default void aTestJudgesItsCalculationOverItsLimit() {
        source("id int", "(1), (1), (1), (2), (2)");
        project().write("tests/summed.sql", "<@config fail_calc='sum(id) / 2.0' error_if='>3'/>" + FROM_T);
        project().write("tests/empty.sql", "<@config fail_calc='sum(id)'/>" + FROM_T + " where id > 2");
        project().write("tests/limited.sql", "<@config limit=2 store_failures=true/>" + FROM_T);

        assertThat(fails("test"))
                .contains("for which sum(id) / 2.0 is 3.5", "found 2 bad rows (its limit)")
                .containsPattern("PASS +empty");

        assertRows("select count(*) from analytics_dbt_test__audit.limited", "2");
    }

    @Test
    @Variant
    default void twoRowsOfAMergeMaySwapAUniqueValue() {
        source("id int, email varchar", "(1, 'a'), (2, 'b')");
        project().write("models/m.yml", """
                models:
                  - name: m
                    config: {contract: {enforced: true}}
                    columns:
                      - {name: id, data_type: integer, constraints: [{type: primary_key}]}
                      - {name: email, data_type: varchar, constraints: [{type: unique}]}
                """);
        model("m", "materialized='incremental' unique_key='id'", FROM_T);
        succeeds("run");
        sql("update raw.t set id = 3 - id");
        succeeds("run");
        assertRows("select * from analytics.m", "1|b", "2|a");
        sql("delete from raw.t; insert into raw.t values (3, 'a')");
        fails("run");
        assertRows("select * from analytics.m", "1|b", "2|a");
    }
}
