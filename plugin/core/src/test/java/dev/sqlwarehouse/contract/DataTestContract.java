package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Data tests, and their say in what is published. */
interface DataTestContract extends OnEngine {
    @Test
    default void eachKindOfTestFindsItsBadRows() {
        model("parent", "", "select 1 as id");
        model(
                "m",
                "",
                "select * from (values (1, 1, 'a'), (1, 4711, 'z'), (null, null, null), (null, 1, 'a')) as t(id, \"order\", v)");
        project()
                .write(
                        "macros/tests.ftl",
                        "<#macro test_below model column_name bound>select * from ${model} m where ${column_name} >= ${bound}</#macro>");
        project().write("tests/no_z.sql", "select v from ${ref('m')} where v = 'z';");
        project().write("models/m.yml", """
                models:
                  - name: m
                    data_tests:
                      - unique_combination_of_columns: {combination_of_columns: [id, order]}
                      - expression_is_true: {expression: "id = 1"}
                    columns:
                      - name: id
                        data_tests:
                          - unique
                          - not_null: {config: {severity: warn}}
                          - accepted_values: {values: [1, 2]}
                      - name: order
                        data_tests:
                          - relationships: {to: "ref('parent')", field: id}
                          - below: {arguments: {bound: 1}, config: {where: "v = 'a'"}}
                          - accepted_range: {max_value: 0, config: {error_if: ">3", warn_if: ">2"}}
                      - name: v
                        data_tests: [{accepted_values: {values: [a, "it's"]}}]
                """);
        succeeds("run");

        String output = fails("test");

        assertThat(Pattern.compile("] (PASS|WARN|FAIL|ERROR) +(\\w+) +test +(\\d*?)(?: rows?| |\\d\\.)")
                        .matcher(output)
                        .results()
                        .map(line -> (line.group(1) + " " + line.group(2) + " " + line.group(3)).strip()))
                .containsExactlyInAnyOrder(
                        "PASS unique_combination_of_columns_m",
                        "PASS expression_is_true_m",
                        "FAIL unique_m_id 1",
                        "WARN not_null_m_id 2",
                        "PASS accepted_values_m_id",
                        "FAIL relationships_m_order 1",
                        "FAIL below_m_order 2",
                        "WARN accepted_range_m_order 3",
                        "FAIL accepted_values_m_v 1",
                        "FAIL no_z 1");
        assertThat(output).contains("models/m.yml:14: the test relationships_m_order found 1 bad row", "4711");
    }

    @Test
    default void rowsThatFailATestAreNeverPublished() {
        source("id int, v varchar", "(1, 'a')");
        model("tab", "materialized='table'", FROM_T);
        model("merged", "materialized='incremental' unique_key='id'", FROM_T);
        model("appended", "materialized='incremental'", FROM_T);
        model("child", "materialized='table'", "select count(*) as n from ${source('raw', 't')}, ${ref('merged')}");
        snapshot("unique_key='id' strategy='check' check_cols='all'");
        project().write("models/tests.yml", """
                anchors: [&tested [{name: v, data_tests: [not_null]}]]
                models: [{name: tab, columns: *tested}, {name: merged, columns: *tested}, {name: appended, columns: *tested}]
                snapshots: [{name: s, columns: *tested}]
                """);
        succeeds("build");
        sql("insert into raw.t values (2, null)");

        assertThat(fails("build")).contains("keeps its previous rows", "4 tests failed, 4 errors, 1 skipped");

        for (String table : List.of("tab", "merged", "appended", "s")) {
            assertRows("select id from analytics." + table, "1");
        }
        assertNoScratch();
    }

    @Test
    @Variant
    default void testsSeeTheTableAsItWillBe() {
        source("id int, v int", "(1, 1), (2, 2)");
        model("m", "materialized='incremental' unique_key='id'", FROM_T);
        model("z_parent", "materialized='table'", "select v from ${source('raw', 't')} union all select 2");
        project().write("models/m.yml", """
                models: [{name: m, columns: [{name: v, data_tests: [unique, {relationships: {to: "ref('z_parent')", field: v}}]}]}]""");
        succeeds("build");

        source("id int, v int", "(1, 3), (3, 1)");
        succeeds("build");

        source("id int, v int", "(4, 2)");
        assertThat(fails("build")).containsPattern("FAIL +unique_m_v").containsPattern("FAIL +relationships_m_v");
        assertRows("select * from analytics.m", "1|3", "2|2", "3|1");
    }
}
