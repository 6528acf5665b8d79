package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Dynamic tables, streams and indexes. */
interface DynamicContract extends OnEngine {

    String TOTALS = "select id, sum(v) as v from ${source('raw', 't')} group by id";

    default void declare(String tableSettings, String more) {
        project()
                .write(
                        "models/sources.yml",
                        "sources: [{name: raw, tables: [{name: t" + tableSettings + "}]}]\n" + more);
    }

    @Test
    @Variant
    default void dynamicTablesEqualARebuild() {
        var simulation = new RefreshSimulation(project(), RefreshSimulation.CORE, 1, false);
        simulation.addRowsAndExpectTheStrategies();
        simulation.changeAtRandom(true);
    }

    @Test
    @Variant
    default void dynamicTableSaysWhatItDidAndWhy() {
        declare(", change_tracking: append_only, cursor: seq", "");
        source("id int, v int, seq int", "(1, 1, 1), (2, 1, 2)");
        model("m", DYNAMIC, TOTALS + " having sum(v) > ${var('least', 0)}");
        model("clock", DYNAMIC, "select id, current_user as who from ${source('raw', 't')}");
        assertThat(succeeds("run")).contains("full: first build", "full: it uses current_user");

        List<String> writes = new CopyOnWriteArrayList<>();
        project().beforeStatement(writes::add);
        assertThat(succeeds("run -Dselect=m")).contains("unchanged");
        assertThat(writes)
                .noneMatch(sql -> sql.matches("(?s)(insert|delete|merge|create).*(\"analytics\"\\.|positions).*"));

        sql("insert into raw.t values (1, 2, 3), (null, 5, 4)");
        assertThat(succeeds("run -Dselect=m")).contains(byTotals("id", "2 keys"));
        sql("insert into raw.t values (2, 7, 1)");
        assertThat(succeeds("run -Dselect=m"))
                .contains(unlessOnIceberg("full: rows of raw.t were added behind its cursor"));
        sql("delete from analytics.m where id = 1");
        assertThat(succeeds("run -Dselect=m")).contains("full: something else wrote to the table");
        assertThat(succeeds("run -Dselect=m -Dvar.least=3")).contains("full: its SQL changed");

        assertRows("select * from analytics.m", "2|8", "NULL|5");
    }

    @Test
    @Variant
    default void streamsGiveEachConsumerItsOwnChanges() {
        declare(
                "",
                "streams: [{name: everything, source: raw.t, show_initial_rows: true}, {name: added, source: raw.t, mode: append_only}]");
        String log =
                "materialized='incremental' unique_key=['run', 'id', 'change'] incremental_strategy='delete+insert'";
        String select = "select cast(${literal(var('run'))} as int) as run, id, v, __change_type as change from ";
        model("every", log, select + "${stream('everything')}");
        model("later", log, select + "${stream('everything')}");
        model("fresh", log, select + "${stream('added')}");
        source("id int, v int", "(1, 1), (2, 1), (2, 1)");
        succeeds("run -Dvar.run=1");
        source("id int, v int, extra int", "(1, 5, 0), (2, 1, 0), (3, 1, 0)");
        succeeds("run -Dvar.run=2 -Dexclude=later -DfullRefresh");
        sql("insert into raw.t values (3, 1, 0)");
        fails("run -Dvar.run=oops");
        succeeds("run -Dvar.run=3");

        assertRows(
                "select * from analytics.every where run > 1",
                "2|1|1|DELETE",
                "2|1|5|INSERT",
                "2|2|1|DELETE",
                "2|3|1|INSERT",
                "3|3|1|INSERT");
        assertRows("select run, count(*) from analytics.later group by run", "1|3", "3|5");
        assertRows("select run, id from analytics.fresh", "2|1", "2|3", "3|3");
    }

    @Test
    @Variant
    default void streamByCursorStopsAtRowsBehindIt() {
        declare(
                ", change_tracking: append_only, cursor: seq",
                "streams: [{name: added, source: raw.t, mode: append_only}]");
        model("m", "materialized='incremental' unique_key='id'", "select id from ${stream('added')}");
        source("id int, seq int", "(1, 10)");
        succeeds("run");
        sql("insert into raw.t values (2, 11), (3, 9)");

        assertThat(fails("run")).contains("missed 1 row", "-DacceptGap");
        assertRows("select id from analytics.m");
        assertThat(succeeds("run -DacceptGap")).contains("missed 1 row");
        assertRows("select id from analytics.m", "2");
        project()
                .write(
                        "models/sources.yml",
                        project().read("models/sources.yml").replace(", mode: append_only", ""));
        sql("delete from raw.t where id = 1");
        assertThat(fails("run")).contains("no DELETE for 1 row");
    }

    @Test
    @Variant
    default void indexesChangeNoRowsAndAUniqueOneHolds() {
        source("id int, name varchar", "(1, 'Short Video'), (2, 'videos')");
        String indexes =
                " indexes=[{'columns': ['id'], 'unique': true}, {'columns': ['id'], 'type': 'bloom'}, {'columns': ['name'], 'type': 'inverted'}]";
        model("m", "materialized='table'" + indexes, FROM_T);
        model("i", "materialized='incremental' unique_key='id'", FROM_T);
        model("found", "", "select id from ${ref('m')} where ${sql.match_all('name', 'VIDEO')}");
        succeeds("run");
        model("i", "materialized='incremental' unique_key='id'" + indexes, FROM_T);
        succeeds("run");
        sql("insert into raw.t values (2, 'again')");

        assertThat(fails("run -Dselect=m")).contains("duplicate");
        assertRows("select id from analytics.found", "1");

        model("m", "materialized='table'", "select name from ${source('raw', 't')}");
        model("found", "", "select 1 as id");
        succeeds("run -Dselect=\"m found\"");
    }

    @Test
    @Variant
    default void stagesAreMadeAnewWhenLostAndGoWithTheirModel() {
        source("id int, v int", "(1, 1), (2, 1)");
        model("m", DYNAMIC, TOTALS + " order by v desc, id limit 1");
        succeeds("run");
        Map.of(
                        "delete from ",
                        unlessOnIceberg("full: something else wrote to an auxiliary table"),
                        "drop table ",
                        "full: an auxiliary table was lost")
                .forEach((damage, reason) -> {
                    assertThat(stages())
                            .hasSize(1 + copies())
                            .allSatisfy(table -> sql(damage + "analytics__state." + table));
                    sql("insert into raw.t values (2, 1)");
                    assertThat(succeeds("run")).contains(reason);
                });
        sql("insert into raw.t values (1, 5)");
        assertThat(succeeds("run")).contains(byTotals("id", "1 key"));
        assertRows("select * from analytics.m", "1|6");

        model("m", TABLE, TOTALS);
        succeeds("run");
        assertThat(stages()).isEmpty();
    }

    private List<String> stages() {
        return project().relations("analytics__state").stream()
                .filter(name -> name.startsWith("track_"))
                .toList();
    }

    @Test
    @Variant
    default void sumsOfFloatsDoNotDrift() {
        source("id int, v double precision", "(1, 0.25), (2, 0.25)");
        model("m", DYNAMIC, TOTALS);
        succeeds("run");
        sql("insert into raw.t values (1, 1e20), (2, cast('NaN' as double precision))");
        succeeds("run");
        sql("delete from raw.t where v <> 0.25");

        assertThat(succeeds("run")).contains(byTotals("id", "2 keys"));
        assertRows("select * from analytics.m", "1|0.25", "2|0.25");
    }

    @Test
    @Variant
    default void aReloadedSourceAndAParentsHookAreNoticed() {
        declare(", change_tracking: append_only, cursor: seq", "");
        source("id int, v int, seq int", "(1, 1, 1)");
        model("p", DYNAMIC + " post_hook='update ${this} set v = (select max(v) from ${this})'", TOTALS);
        model("m", DYNAMIC, "select * from ${ref('p')}");
        model("totals", DYNAMIC, TOTALS);
        model("doubled", DYNAMIC + " post_hook='update ${this} set v = v * 2'", FROM_T);
        succeeds("run");
        sql("delete from raw.t; insert into raw.t values (7, 1, 1), (2, 2, 2)");
        assertThat(succeeds("run"))
                .contains(unlessOnIceberg("rows of raw.t were changed behind its cursor"), "changes its rows");
        sql("insert into raw.t values (7, 8, 3)");
        succeeds("run");

        assertRows("select * from analytics.m", "2|9", "7|9");
        succeeds("run");
        assertRows("select v from analytics.doubled", "2", "4", "16");
    }

    @Test
    @Variant
    default void validSqlNeverFailsForTheWayItIsRefreshed() {
        source("id int, v int", "(1, 1)");
        sql("create table raw.u (id int, v int); insert into raw.u values (1, 2)");
        project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}, {name: u}]}]");
        model(
                "m",
                DYNAMIC + " pre_hook='select 1'",
                "select t.id, cast(case when t.v = u.v then 'x' else '1' end as int) as n"
                        + " from ${source('raw', 't')} t join ${source('raw', 'u')} u on t.id = u.id");
        succeeds("run");
        // The old row of one side and the new row of the other never met, and together they fail.
        sql("update raw.t set v = 2; update raw.u set v = 1");
        succeeds("run");

        assertRows("select * from analytics.m", "1|1");
    }

    @Test
    @Variant
    default void refreshModeAndTheDryRunNameWhatForcesARebuild() {
        source("id int, v int", "(1, 1)");
        String top = "select id, v from ${source('raw', 't')}\nlimit 3";
        model("m", DYNAMIC, top);
        assertThat(succeeds("run -DdryRun"))
                .containsPattern(
                        "rebuilds the table, since it has a limit at models/m.sql:3; to avoid that, give it an order");
        model("m", DYNAMIC + " refresh_mode='incremental'", top);
        assertThat(fails("run")).contains("models/m.sql:3: refresh_mode is incremental");

        model("m", DYNAMIC + " refresh_mode='full'", TOTALS);
        succeeds("run");
        sql("insert into raw.t values (1, 1)");
        assertThat(succeeds("run")).contains("full: its refresh_mode is full");
        assertThat(stages()).isEmpty();
    }

    @Test
    @Variant
    default void aLargeChangeIsRebuiltWithoutItsLargeStages() {
        declare(", change_tracking: append_only, cursor: seq", "");
        source("id int, v int, seq int", "(1, 1, 1), (2, 1, 2), (3, 1, 3), (4, 1, 4)");
        model("m", DYNAMIC, "select count(distinct id) as ids from ${source('raw', 't')}");
        String run = "run -Dwarehouse.largeInput=4";
        succeeds(run);
        sql("insert into raw.t select id + 4, v, seq + 4 from raw.t");
        assertThat(succeeds(run)).contains("full: so much changed");
        assertThat(stages()).isEmpty();
        assertThat(succeeds(run)).contains("unchanged");
        for (String said : List.of("full: its auxiliary tables are made anew", "incremental")) {
            sql("insert into raw.t select max(id) + 1, 1, max(seq) + 1 from raw.t");
            assertThat(succeeds(run)).contains(said);
        }
        assertRows("select * from analytics.m", "10");
    }

    @Test
    @Variant
    default void aLargeInputIsComparedOnlyWhereThatCanPay() {
        source(
                "id int, v int",
                IntStream.range(0, 400).mapToObj(n -> "(" + n + ", 1)").collect(joining(", ")));
        if (engine() == TestEngine.TRINO) {
            // Only what is no Iceberg table is compared there.
            sql("create table raw.u as table raw.t; drop table raw.t; create view raw.t as table raw.u");
        }
        String update = "update raw." + (engine() == TestEngine.TRINO ? "u" : "t");
        model("m", DYNAMIC, "select id, v from ${source('raw', 't')} where id > 0");
        String run = "run -Dwarehouse.largeInput=100";
        succeeds(run);
        sql(update + " set v = 2 where id = 1");
        assertThat(succeeds(run))
                .contains("full: finding the changed rows of a large input would cost more than the query");
        assertThat(stages()).isEmpty();

        model("total", DYNAMIC, "select sum(v) as v from ${ref('m')}");
        succeeds(run);
        sql(update + " set v = 3 where id = 1");
        // Without a snapshot, a large input could change between the reading of its digests and of its rows.
        assertThat(succeeds(run).contains("full")).isEqualTo(engine() == TestEngine.TRINO);
        assertRows("select * from analytics.total", "401");

        sql(update + " set v = 2 where id >= 200");
        assertThat(succeeds(run)).contains("full: so much changed");
        assertRows("select * from analytics.total", "601");
    }

    @Test
    @Variant
    default void theClockCostsOnlyThePartThatReadsIt() {
        source("id int, v int", "(1, 1)");
        model(
                "m",
                DYNAMIC,
                "select id, sum(v) as v, current_date > date '2000-01-01' as late from ${source('raw', 't')} group by id");
        succeeds("run");
        sql("insert into raw.t values (1, 1)");

        assertThat(succeeds("run")).contains(byTotals("id", "1 key"));
        assertRows("select * from analytics.m", "1|2|true");
    }

    @Test
    @Variant
    default void aChangeOfASmallInputReadsOnlyThePartialAggregatesOfALargeOne() {
        project()
                .write(
                        "models/sources.yml",
                        "sources: [{name: raw, tables: [{name: u}, {name: t, change_tracking: append_only, cursor: seq}]}]");
        source(
                "id int, v int, seq int",
                IntStream.range(0, 800)
                        .mapToObj(n -> "(" + (n % 4 == 0 ? "null" : n % 4) + ", " + n + ", " + n + ")")
                        .collect(joining(", ")));
        sql("create table raw.u (id int, name varchar); insert into raw.u values (1, 'a'), (2, 'b'), (2, 'b')");
        String query =
                "select u.name, count(*) as n, sum(t.v) as v, max(t.v) as most from %s t left join %s u on u.id = t.id group by u.name";
        model("m", DYNAMIC, query.formatted("${source('raw', 't')}", "${source('raw', 'u')}"));
        String run = "run -Dwarehouse.largeInput=100";
        succeeds(run);
        assertThat(stages())
                .singleElement()
                .satisfies(stage -> assertRows("select count(*) from analytics__state." + stage, "4"));
        List<String> statements = new CopyOnWriteArrayList<>();
        project().beforeStatement(statements::add);
        sql("update raw.u set id = 3 where id = 1");
        assertThat(succeeds(run)).contains("incremental");
        assertThat(statements).noneMatch(sql -> sql.matches("(?s)create.*\"raw\"\\.\"t\".*"));
        sql("insert into raw.t values (3, 1000, 800), (9, null, 801)");
        assertThat(succeeds(run)).contains(byTotals("id", "2 keys"));
        assertRows(
                "select * from analytics.m",
                project().rows(query.formatted("raw.t", "raw.u")).toArray(String[]::new));
    }

    @Test
    @Variant
    default void aSubqueryOverALargeInputKeepsARowForEachKey() {
        project()
                .write(
                        "models/sources.yml",
                        "sources: [{name: raw, tables: [{name: u}, {name: t, change_tracking: append_only, cursor: seq}]}]");
        source(
                "id int, seq int",
                IntStream.range(0, 40)
                        .mapToObj(n -> "(" + n % 2 + ", " + n + ")")
                        .collect(joining(", ")));
        sql("create table raw.u (id int); insert into raw.u values (1), (2), (null)");
        model(
                "m",
                DYNAMIC,
                "select id, (select count(*) from ${source('raw', 't')} t where t.id = u.id) as n from ${source('raw', 'u')} u");
        String run = "run -Dwarehouse.largeInput=10";
        succeeds(run);
        sql("insert into raw.t values (1, 40), (null, 41)");
        assertThat(succeeds(run)).contains(byTotals("id", "2 keys"));
        assertRows("select * from analytics.m", "1|21", "2|0", "NULL|0");
        assertThat(stages())
                .hasSize(1 + copies())
                .allSatisfy(stage -> assertRows("select count(*) from analytics__state." + stage, "3"));
    }

    @Test
    @Variant
    default void aStreamKeepsOldValuesWhenItsInputsTypesNarrow() {
        declare("", "streams: [{name: all, source: raw.t}]");
        model(
                "m",
                "materialized='incremental' unique_key=['v', 'change']",
                "select v, w, __change_type as change from ${stream('all')}");
        source("v decimal(5, 2), w varchar", "(10.40, '1'), (2, 'n/a'), (3, '3')");
        succeeds("run");
        source("v int, w int", "(10, 1), (2, 2), (3, 3)");
        succeeds("run");
        assertRows("select * from analytics.m", "10.40|1|DELETE", "10.00|1|INSERT", "2.00|n/a|DELETE", "2.00|2|INSERT");
    }

    @Test
    @Variant
    default void totalsThatLoseTheirLastRowHaveNoMinimumOrMaximum() {
        source("id int, v int", "(1, 5), (2, 7), (3, 0)");
        model(
                "m",
                DYNAMIC,
                "select count(*) as n, min(v) as least_v, max(v) as most_v, bool_or(v > 6) as high, sum(v) as total from ${source('raw', 't')} where v > 0");
        succeeds("run");
        sql("delete from raw.t where v > 0");
        assertThat(succeeds("run")).contains("incremental");
        assertRows("select * from analytics.m", "0|NULL|NULL|NULL|NULL");
        sql("insert into raw.t values (4, 6)");
        succeeds("run");
        assertRows("select * from analytics.m", "1|6|6|false|6");
    }

    /** Returns how many copies a table keeps of a small source. An Iceberg table has its snapshots in their place. */
    private int copies() {
        return engine() == TestEngine.TRINO ? 0 : 1;
    }
}
