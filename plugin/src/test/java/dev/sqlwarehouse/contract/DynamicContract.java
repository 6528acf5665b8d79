package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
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
        simulation.addRowsAndExpectTheKeys();
        simulation.changeAtRandom(true);
    }

    @Test
    @Variant
    default void dynamicTableSaysWhatItDidAndWhy() {
        declare(", change_tracking: append_only, cursor: seq", "");
        source("id int, v int, seq int", "(1, 1, 1), (2, 1, 2)");
        model("m", DYNAMIC, TOTALS + " having sum(v) > ${var('least', 0)}");
        model("clock", DYNAMIC, "select id, current_date as today from ${source('raw', 't')}");
        assertThat(succeeds("run")).contains("full: first build", "full: it uses current_date");

        List<String> writes = new CopyOnWriteArrayList<>();
        project().beforeStatement(writes::add);
        assertThat(succeeds("run -Dselect=m")).contains("unchanged");
        assertThat(writes)
                .noneMatch(sql -> sql.matches("(?s)(insert|delete|merge|create).*(\"analytics\"\\.|positions).*"));

        sql("insert into raw.t values (1, 2, 3), (null, 5, 4)");
        assertThat(succeeds("run -Dselect=m")).contains("incremental by id: 2 keys");
        sql("insert into raw.t values (2, 7, 1)");
        assertThat(succeeds("run -Dselect=m")).contains("full: rows of raw.t were deleted, or added behind its cursor");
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
    default void streamByCursorWarnsOfRowsBehindIt() {
        declare(
                ", change_tracking: append_only, cursor: seq",
                "streams: [{name: added, source: raw.t, mode: append_only}]");
        model("m", "materialized='incremental' unique_key='id'", "select id from ${stream('added')}");
        source("id int, seq int", "(1, 10)");
        succeeds("run");
        sql("insert into raw.t values (2, 11), (3, 9)");

        assertThat(succeeds("run")).contains("missed 1 row");
        assertRows("select id from analytics.m", "2");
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
}
