package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A dynamic table follows the clock as it does any input. */
interface ClockContract extends OnEngine {
    @Test
    default void aWindowOfDaysMovesWithoutARebuild() {
        source(
                "k int, day date, n int",
                "(1, date '2024-01-01', 1), (1, date '2024-01-02', 10), (2, date '2024-01-01', 5)");
        model(
                "m",
                DYNAMIC + " refresh_mode='incremental'",
                "select k, sum(n) as n, ${sql.today()} as as_of from ${source('raw', 't')} where day > ${sql.today()} - interval '2' day and day < current_date group by k");
        succeeds("run -DasOf=2024-01-02T08:00:00Z");
        sql("insert into raw.t values (1, date '2024-01-03', 100)");

        assertThat(succeeds("run -DasOf=2024-01-03T08:00:00Z")).contains("incremental");

        assertRows("select * from analytics.m", "1|110|2024-01-03");
    }

    @Test
    @Variant
    default void theEnginesOwnClockIsFollowedAlsoThroughAView() {
        source("id int, due timestamp with time zone", "(1, timestamp '2024-01-01 00:00:00')");
        model("v", "", "select id from ${source('raw', 't')} where due <= now()");
        model("m", DYNAMIC, "select count(*) as n from ${ref('v')}");
        model("opaque", DYNAMIC, "select count(*) as n from ${ref('v')} cross join (values (1)) as one(x) ");
        sql("insert into raw.t values (2, now() + interval '1' day)");
        succeeds("run");
        sql("insert into raw.t values (3, now())");

        assertThat(succeeds("run")).containsPattern("m +dynamic.* incremental");

        assertRows("select m.n, opaque.n from analytics.m, analytics.opaque", "2|2");
    }

    @Test
    @Variant
    default void aRowCrossesTheClockWithoutAnyWrite() {
        source(
                "id int, due timestamp(6)",
                "(1, timestamp '2024-01-01 10:00:00'), (2, timestamp '2024-01-01 12:00:00')");
        model("m", DYNAMIC, "select id from ${source('raw', 't')} where due <= ${sql.now()}");
        model("late", DYNAMIC, "select count(*) as n from ${ref('m')}");
        succeeds("run -DasOf=2024-01-01T11:00:00Z");
        assertThat(succeeds("run -DasOf=2024-01-01T11:30:00Z")).doesNotContain("full", "incremental");

        assertThat(succeeds("run -DasOf=2024-01-01T12:00:00Z")).contains("1 row added, 0 removed");

        assertRows("select n from analytics.late", "2");
    }

    @Test
    @Variant
    default void whetherTheIncrementalModeTakesAQueryDependsOnNoSize() {
        source("id int, v int", "(1, 1), (2, 1), (3, 5)");
        model("total", DYNAMIC + " refresh_mode='incremental'", "select sum(v) as v from ${source('raw', 't')}");
        model(
                "ranked",
                DYNAMIC + " refresh_mode='incremental'",
                "select id, rank() over (order by v) as place from ${source('raw', 't')} join (select v from ${source('raw', 't')} group by v) as g using (v)");

        for (String size : List.of("100", "2")) {
            assertThat(fails("run -Dwarehouse.largeInput=" + size))
                    .contains("models/ranked.sql:2: refresh_mode is incremental", "1 built, 1 error");
        }
    }

    @Test
    @Variant
    default void aTopKGoesBackToItsInputOnlyWhenItsCandidatesRunOut() {
        source(
                "id int",
                IntStream.rangeClosed(1, 300).mapToObj(id -> "(" + id + ")").collect(joining(", ")));
        model("m", DYNAMIC, "select id from ${source('raw', 't')} order by id limit 2");
        succeeds("run");
        sql("delete from raw.t where id <= 100; insert into raw.t values (200), (102)");
        assertThat(succeeds("run")).contains("incremental");
        assertRows("select id from analytics.m", "101", "102");

        sql("delete from raw.t where id <= 103; insert into raw.t values (150)");

        assertThat(succeeds("run")).contains("full: too many of the rows that its limit kept have gone");
        assertRows("select id from analytics.m", "104", "105");
    }

    @Test
    @Variant
    default void aConditionThatIsNullAtOneTimeAndADateInACteAreFollowed() {
        source(
                "id int, day date, other date",
                "(1, date '2024-01-01', null), (2, date '2024-01-02', null), (3, date '2024-01-03', null)");
        model(
                "m",
                DYNAMIC,
                "select id from ${source('raw', 't')} where (day < ${sql.today()} and other < day) = false");
        model(
                "n",
                DYNAMIC,
                "with run as (select ${sql.today()} as today) select id from ${source('raw', 't')}, run where day >= today");
        succeeds("run -DasOf=2024-01-02");

        assertThat(succeeds("run -DasOf=2024-01-03")).doesNotContain("full");

        assertRows("select m.id, n.id from analytics.m, analytics.n", "3|3");
    }
}
