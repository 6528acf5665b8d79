package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestProject;
import org.junit.jupiter.api.Test;

/** No value is rounded or cut to fit a stored column. */
interface TypeContract extends OnEngine {
    /** Appends the second row to a table made of the first. */
    default TestProject.Result appended(String config, String first, String second) {
        model("m", "materialized='incremental' " + config, "select " + first);
        succeeds("run");
        model("m", "materialized='incremental' " + config, "select " + second);
        return project().attempt("run");
    }

    @Test
    default void columnsWiden() {
        var result = appended(
                "",
                "1 as a, 2 as b, cast(1.5 as decimal(3,1)) as c, date '2024-01-01' as d, cast('ab' as varchar(2)) as e, cast(7 as bigint) as f",
                "3000000000 as a, cast(2.6 as decimal(3,1)) as b, cast(10.125 as decimal(5,3)) as c,"
                        + " timestamp '2024-01-02 03:04:05.678901' as d, 'abcdef' as e, cast(0.5 as double precision) as f");

        assertThat(result.succeeded()).as(result.output()).isTrue();
        assertRows(
                "select * from analytics.m",
                "1|2.0|1.500|2024-01-01 00:00:00|ab|7.0",
                "3000000000|2.6|10.125|2024-01-02 03:04:05.678901|abcdef|0.5");
    }

    @Test
    @Variant
    default void narrowerBatchChangesNothing() {
        var result = appended(
                "",
                "cast(1.25 as decimal(20,2)) as a, timestamp '2024-01-01 01:00:00' as d",
                "2 as a, date '2024-01-02' as d");

        assertThat(result.output()).doesNotContain("widened");
        assertRows("select * from analytics.m", "1.25|2024-01-01 01:00:00", "2.00|2024-01-02 00:00:00");
    }

    @Test
    @Variant
    default void changeThatCannotKeepEveryValueIsRefused() {
        var result = appended("", "9007199254740993 as a", "cast(0.5 as double precision) as a");

        assertThat(result.output()).contains("'a' is bigint in the table and double precision in the query");
        assertRows("select * from analytics.m", "9007199254740993");
    }

    @Test
    @Variant
    default void textNeverLosesItsZerosToANumber() {
        var result = appended("on_schema_change='sync_all_columns'", "cast('007' as varchar) as a", "8 as a");

        assertThat(result.succeeded()).as(result.output()).isTrue();
        assertRows("select * from analytics.m", "007", "8");
    }

    @Test
    @Variant
    default void columnOfOnlyNullsTakesTheOtherSidesType() {
        var result = appended(
                "",
                "cast(null as varchar) as a, date '2024-01-01' as b",
                "date '2024-01-02' as a, cast(null as int) as b");

        assertThat(result.succeeded()).as(result.output()).isTrue();
        assertThat(project().columns("analytics.m")).containsExactly("a date", "b date");
        assertRows("select * from analytics.m", "NULL|2024-01-01", "2024-01-02|NULL");
    }

    /** Appends a value of a wide type to a column of a narrow one. */
    default void assertSecondValueSurvives(String narrow, String first, String wide, String second) {
        var result = appended(
                "", "cast('" + first + "' as " + narrow + ") as a", "cast('" + second + "' as " + wide + ") as a");

        assertThat(result.succeeded()).as(result.output()).isTrue();
        assertRows(
                "select count(*) from analytics.m where cast(a as " + wide + ") = cast('" + second + "' as " + wide
                        + ")",
                "1");
    }

    @Test
    @Variant
    default void realWidensToDoubleAndAnUnchangedSourceAddsNoVersion() {
        snapshot(CHECK_ALL);
        source("id int, v real", "(1, 1.5)");
        succeeds("snapshot -DasOf=2024-01-01");
        source("id int, v double precision", "(1, 1234567.89)");
        succeeds("snapshot -DasOf=2024-01-02");
        succeeds("snapshot -DasOf=2024-01-03");

        assertRows("select v from analytics.s", "1.5", "1234567.89");
    }
}
