package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A dynamic table follows whatever decides its rows, besides its inputs' rows and its own SQL. */
interface DecidingContract extends OnEngine {
    String SUM_OF_A = "select sum(x) as n from ${ref('a')}";

    @Test
    @Variant
    default void anUpdateOfALargeAppendOnlySourceIsNoticed() {
        project()
                .write(
                        "models/sources.yml",
                        "sources: [{name: raw, tables: [{name: t, change_tracking: append_only, cursor: id}]}]");
        source(
                "id int, x int",
                IntStream.rangeClosed(1, 200).mapToObj(id -> "(" + id + ", 1)").collect(joining(", ")));
        model("m", DYNAMIC, "select sum(x) as n from ${source('raw', 't')}");
        succeeds("run -Dwarehouse.largeInput=50");
        sql("insert into raw.t values (201, 1)");
        assertThat(succeeds("run -Dwarehouse.largeInput=50")).doesNotContain("full:");
        sql("update raw.t set x = 0 where id = 2");

        assertThat(succeeds("run -Dwarehouse.largeInput=50"))
                .contains(engine() == TestEngine.TRINO ? "so much changed" : "behind its cursor");

        assertRows("select n from analytics.m", "200");
    }

    @Test
    @Variant
    default void anInputThatWasOfAnotherKindForAWhileIsReadAnew() {
        source("x int", "(1)");
        model("a", DYNAMIC, FROM_T);
        model("m", DYNAMIC, SUM_OF_A);
        succeeds("run");
        sql("insert into raw.t values (10)");
        model("a", "materialized='incremental' full_refresh=true", FROM_T);
        succeeds("run -Dselect=a");
        model("a", DYNAMIC, FROM_T);
        succeeds("run -Dselect=a -DfullRefresh");
        succeeds("run -Dselect=m");
        assertRows("select n from analytics.m", "11");

        sql("insert into raw.t values (100)");
        model("a", TABLE, FROM_T);
        succeeds("run -Dselect=a");
        model("a", DYNAMIC, FROM_T);
        succeeds("run -Dselect=m");
        assertRows("select n from analytics.m", "111");
    }

    @Test
    @Variant
    default void aViewIsReadAsItWasBuilt() {
        source("day date, x int", "(date '2024-01-01', 1), (date '2024-01-03', 10)");
        model("a", "", FROM_T + " where day < ${sql.today()}");
        model("m", DYNAMIC, SUM_OF_A);
        succeeds("run -DasOf=2024-01-02");

        succeeds("run -Dselect=m -DasOf=2024-01-04");

        assertRows("select n from analytics.m", "1");
    }

    @Test
    @Variant
    default void aHooksNewSettingRebuildsIt() {
        source("x int", "(1)");
        model("m", DYNAMIC + " pre_hook=\"set time zone '${var('zone', 'UTC')}'\"", FROM_T);
        succeeds("run");
        assertThat(succeeds("run")).contains("unchanged");

        assertThat(succeeds("run -Dvar.zone=Asia/Tokyo")).contains("full: its config changed: hooks");
    }

    @Test
    @Variant
    default void aHookOfAnotherNodeThatWritesToItRebuildsIt() {
        source("x int", "(1)");
        model("a", DYNAMIC, FROM_T);
        model("b", TABLE + " post_hook='update /* once */ ${ref(\"a\")} set x = x + 1'", "select * from ${ref('a')}");
        succeeds("run");
        sql("insert into raw.t values (10)");

        succeeds("run");

        assertRows("select x from analytics.a", "2", "11");
    }

    @Test
    @Variant
    default void aDeletedRowStaysInNoHiddenTableOnceItsReadersHaveRun() {
        source("mail varchar, x int", "('gone@example.com', 1), ('kept@example.com', 2)");
        model("a", DYNAMIC, FROM_T);
        model("m", DYNAMIC, SUM_OF_A);
        model("late", DYNAMIC, SUM_OF_A);
        succeeds("run");
        sql("delete from raw.t where x = 1");
        succeeds("run -Dexclude=late");

        assertThat(succeeds("run -Dselect=late")).contains("incremental");

        assertRows("select n from analytics.late", "2");
        assertThat(project().relations("analytics__state").stream()
                        .filter(table -> table.startsWith("track_"))
                        .flatMap(table -> project().rows("select * from analytics__state." + table).stream()))
                .isNotEmpty()
                .noneMatch(row -> row.contains("gone@"));
    }
}
