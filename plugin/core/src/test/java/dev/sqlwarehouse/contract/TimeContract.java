package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The run's time zone and its clock. */
interface TimeContract extends OnEngine {
    String IN_NEW_YORK = " -Dwarehouse.timeZone=America/New_York";

    private String instant(String utc) {
        return engine() == TestEngine.TRINO ? "timestamp '" + utc + " UTC'" : "timestamptz '" + utc + "+00'";
    }

    @Test
    @Variant
    default void theZoneDecidesDaysAndChangingItIsAChangeOfLogic() {
        source("id int, ts timestamp with time zone", "(1, " + instant("2024-11-01 02:00:00") + ")");
        String query =
                "select id, cast(${sql.date_trunc('day', 'ts')} as date) as day, ${sql.epoch_seconds('ts')} = 1730426400 as exact from ${source('raw', 't')}";
        model("d", DYNAMIC, query);
        model(
                "i",
                "materialized='incremental' unique_key='id' on_logic_change='rebuild'",
                query + " <#if is_incremental()> where false </#if>");
        model("c", TABLE, "select ${sql.today()} as today, cast(${sql.now()} as date) as day, ${sql.now()} as now");
        succeeds("run -DasOf=2024-11-01T03:00");
        assertThat(succeeds("ls -Dselect=state:modified -Dformat=csv")).isEqualTo("name,kind,path\n");
        assertThat(succeeds("ls -Dselect=state:modified -Dformat=csv" + IN_NEW_YORK))
                .contains("d,", "i,", "c,");

        succeeds("run -DasOf=2024-11-01T03:00" + IN_NEW_YORK);

        assertRows(
                "select day, exact from analytics.d union all select day, exact from analytics.i",
                "2024-10-31|true",
                "2024-10-31|true");
        assertRows("select * from analytics.c", "2024-10-31|2024-10-31|2024-11-01 03:00:00+00:00");
        succeeds("audit" + IN_NEW_YORK);
        assertThat(fails("run -Dwarehouse.timeZone=+09:00")).contains("names no time zone");
        model("d", "pre_hook=\"set time zone 'Asia/Tokyo'\"", query);
        assertThat(fails("compile")).contains("set warehouse.timeZone in its place");
    }

    @Test
    default void theHelpersOfAViewGiveTheSameValuesToAReaderInAnotherZone() {
        source(
                "moment timestamp with time zone, wall timestamp, day date",
                "(" + instant("2024-11-01 02:00:00") + ", timestamp '2024-11-01 02:00:00', date '2024-11-01')");
        model("v", "", """
                <#assign times = ['moment', 'wall', 'day', "'2024-11-01 02:00:00'"]>
                select <#list times as time>
                    ${sql.date_trunc('day', time)} as start_${time?index},
                    ${sql.date_add('hour', '1', time)} as later_${time?index},
                    ${sql.last_day(time, 'month')} as last_${time?index},
                    ${sql.date_diff(time, "date '2024-11-05'", 'hour')} as hours_${time?index},
                    cast(${sql.epoch_seconds(time)} as bigint) as epoch_${time?index},
                </#list> 'cast(date_trunc(''day'', cast(x as timestamp)) as timestamp)' as text
                from ${source('raw', 't')} as t
                group by <#list times as time><#if time?index lt 3>${time}, </#if></#list> ${sql.date_trunc('day', 'wall')}""");
        model("stored", TABLE, project().read("models/v.sql").replaceFirst("<@config[^>]*>", ""));

        for (String zone : List.of(IN_NEW_YORK, "")) {
            succeeds("run" + zone);

            List<String> stored = project().rows("select * from analytics.stored");
            assertThat(stored)
                    .singleElement()
                    .asString()
                    .startsWith(zone.isEmpty() ? "2024-11-01 00:00:00|" : "2024-10-31 00:00:00|");
            assertThat(project().rowsAfter(List.of("set time zone 'Asia/Tokyo'"), "select * from analytics.v"))
                    .isEqualTo(stored);
        }
    }

    @Test
    @Variant
    default void aViewsSpineAndNestedHelpersIgnoreItsReadersZone() {
        source("moment timestamp with time zone", "(" + instant("2024-01-03 02:30:00") + ")");
        String first = "'(select min(moment) from ' + source('raw', 't') + ')'";
        model("spine", "", "${sql.date_spine('day', " + first + ", \"date '2024-01-04'\")}");
        model("nested", "", """
                <#assign day = 'moment'>
                <#list 1..8 as level><#assign day = sql.last_day(sql.date_add('day', '1', day), 'month')></#list>
                select ${day} as day from ${source('raw', 't')}""");

        succeeds("run" + IN_NEW_YORK);

        List<String> inTokyo = List.of("set time zone 'Asia/Tokyo'");
        assertThat(project().rowsAfter(inTokyo, "select * from analytics.spine order by 1"))
                .containsExactly("2024-01-02 21:30:00", "2024-01-03 21:30:00");
        assertThat(project().rowsAfter(inTokyo, "select * from analytics.nested"))
                .containsExactly("2024-08-31");
    }

    @Test
    @Variant
    default void aViewWhoseHelperWouldFollowItsReadersZoneIsRefusedAndKeepsItsLastVersion() {
        source("moment timestamp with time zone", "(" + instant("2024-01-03 02:30:00") + ")");
        String helper = "${sql.date_add('day', '1', 'moment')}";
        String grouping = "select " + helper + " as later from ${source('raw', 't')} group by ";
        String byHand = engine() == TestEngine.TRINO
                ? "cast(moment as timestamp(6) with time zone)"
                : "cast(moment as timestamp)";
        model("grouped", "", grouping + helper);
        succeeds("run" + IN_NEW_YORK);

        model("grouped", "", grouping + byHand);
        assertThat(fails("run" + IN_NEW_YORK))
                .contains(
                        "grouped.sql", "would follow the zone of whoever reads the view", "group by the helper itself");

        model("grouped", "", grouping + "no_such_column");
        assertThat(fails("run" + IN_NEW_YORK)).contains("no_such_column").doesNotContain("whoever reads the view");

        assertThat(project().rowsAfter(List.of("set time zone 'Asia/Tokyo'"), "select * from analytics.grouped"))
                .containsExactly("2024-01-03 21:30:00");
    }

    @Test
    @Variant
    default void aMicrobatchsDayIsTheZones() {
        project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t, event_time: ts}]}]");
        source(
                "ts timestamp with time zone",
                Stream.of("2024-11-03 03:30:00", "2024-11-03 04:30:00", "2024-11-04 04:30:00")
                        .map(utc -> "(" + instant(utc) + ")")
                        .collect(joining(", ")));
        model(
                "m",
                "materialized='incremental' incremental_strategy='microbatch' event_time='day' batch_size='day' begin='2024-11-02'",
                "select cast(${sql.date_trunc('day', 'ts')} as date) as day, count(*) as n from ${source('raw', 't')} group by 1");

        assertThat(succeeds("run -DasOf=2024-11-04T04:45" + IN_NEW_YORK)).contains("through 2024-11-03");

        assertRows("select * from analytics.m", "2024-11-02|1", "2024-11-03|2");
    }

    @Test
    @Variant
    default void anHourlyMicrobatchGetsThroughTheHourThatComesTwiceAndKeepsItsZone() {
        project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t, event_time: ts}]}]");
        source(
                "ts timestamp with time zone",
                Stream.of("04:30", "05:30", "06:30")
                        .map(utc -> "(" + instant("2024-11-03 " + utc + ":00") + ")")
                        .collect(joining(", ")));
        model(
                "m",
                "materialized='incremental' incremental_strategy='microbatch' event_time='hour' batch_size='hour' begin='2024-11-03'",
                "select ${sql.date_trunc('hour', 'ts')} as hour, count(*) as n from ${source('raw', 't')} group by 1");

        succeeds("run -DasOf=2024-11-03T06:45" + IN_NEW_YORK);

        assertRows("select * from analytics.m", "2024-11-03 00:00:00|1", "2024-11-03 01:00:00|2");
        assertThat(fails("run -DasOf=2024-11-03T07:45")).contains("its periods were counted in America/New_York");
    }

    @Test
    @Variant
    default void aCommentBesideTheClockIsNoChangeOfLogic() {
        model("v", "", "select ${sql.today()} as day, ${var('unused', 1)} as unused");
        model(
                "m",
                "materialized='incremental' on_logic_change='rebuild'",
                "select day, ${sql.now()} as seen from ${ref('v')}");
        succeeds("run -DasOf=2024-01-01");
        project().write("models/m.sql", project().read("models/m.sql") + " -- a remark");

        succeeds("run -DasOf=2024-01-02 -Dvar.unused=2");

        assertRows("select day from analytics.m", "2024-01-01", "2024-01-02");
    }

    @Test
    @Variant
    default void aSnapshotKeepsItsClockWhateverTheSessionsZone() {
        source("id int, changed timestamp with time zone", "(1, " + instant("2024-03-01 02:00:00") + ")");
        snapshot(
                "unique_key='id' strategy='timestamp' updated_at='changed' hard_deletes='invalidate' pre_hook=\"set time zone 'Asia/Tokyo'\"");
        succeeds("snapshot -DasOf=2024-03-02" + IN_NEW_YORK);
        snapshot("unique_key='id' strategy='timestamp' updated_at='changed' hard_deletes='invalidate'");
        sql("update raw.t set id = 2");

        succeeds("snapshot -DasOf=2024-03-03" + IN_NEW_YORK);

        assertRows(
                "select id, dbt_valid_from, dbt_valid_to from analytics.s",
                "1|2024-03-01 02:00:00|2024-03-03 00:00:00",
                "2|2024-03-01 02:00:00|NULL");
        succeeds("audit" + IN_NEW_YORK);
    }

    @Test
    @Variant
    default void aFilesTimesAreInUtcWhateverTheZone() {
        project()
                .write(
                        "models/sources.yml",
                        "sources: [{name: raw, tables: [{name: t, columns: [{name: zoned, data_type: timestamptz}, {name: plain, data_type: timestamp}]}]}]");
        project().write("pipes/p.yml", "pipes: [{name: p, into: raw.t, files: {path: 'landing/*'}}]");
        for (int day = 1; day <= 2; day++) {
            project()
                    .write(
                            "./landing/" + day + ".csv",
                            "zoned,plain\n2024-03-0%1$s 02:00:00,2024-03-0%1$s 02:00:00Z\n".formatted(day));
            project()
                    .write(
                            "./landing/" + day + ".jsonl",
                            "{\"zoned\": \"2024-03-0%1$sT02:00:00\", \"plain\": \"2024-03-0%1$sT02:00:00\"}\n"
                                    .formatted(day));
            succeeds("ingest -Dwarehouse.largeFile=" + (day == 1 ? 1 : 1000) + IN_NEW_YORK);
        }

        assertRows(
                "select distinct zoned, plain from raw.t",
                "2024-03-01 02:00:00+00:00|2024-03-01 02:00:00",
                "2024-03-02 02:00:00+00:00|2024-03-02 02:00:00");
    }

    @Test
    @Variant
    default void freshnessDoesNotDependOnTheZone() {
        project()
                .write(
                        "models/sources.yml",
                        "sources: [{name: raw, tables: [{name: t, loaded_at_field: ts, freshness: {error_after: {count: 2, period: hour}}}]}]");
        source("ts timestamp with time zone", "(" + instant("2024-03-01 02:00:00") + ")");

        assertThat(succeeds("freshness -DasOf=2024-03-01T03:00" + IN_NEW_YORK)).contains("1h 0m old");
    }

    @Test
    @Variant
    default void aUnitTestFixesTheClock() {
        model("m", "", "select ${sql.today()} as today");
        project()
                .write(
                        "models/m.yml",
                        "unit_tests: [{name: u, model: m, overrides: {as_of: '2024-03-01T02:00'}, expect: {rows: [{today: '2024-02-29'}]}}]");

        assertThat(succeeds("build" + IN_NEW_YORK)).contains("1 test passed");
    }

    @Test
    @Variant
    default void rewindGoesByWhenAVersionWasRecorded() {
        snapshot("unique_key='id' strategy='timestamp' updated_at='seen' hard_deletes='new_record'");
        source("id int, v int, seen date", "(1, 90, date '2023-12-30'), (2, 1, date '2024-01-02')");
        succeeds("snapshot -DasOf=2024-01-01T12:00");
        source("id int, v int, seen date", "(1, 9000, date '2023-12-31'), (3, 1, date '2020-01-01')");
        succeeds("snapshot -DasOf=2024-01-03");

        succeeds("rewind -Dselect=s -Dto=2024-01-01T13:00 -Dapply");
        assertRows("select id, v, dbt_valid_to from analytics.s", "1|90|NULL", "2|1|NULL");

        succeeds("snapshot -DasOf=2024-01-02T06:00");
        assertThat(succeeds("rewind -Dselect=s -Dto=2024-01-02T07:00"))
                .contains("0 versions to remove, 0 to open again");
    }
}
