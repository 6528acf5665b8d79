package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The project's own incremental models and snapshots hand their writes on to dynamic tables and streams. */
class WriteLogTest {
    private static final String BUILD = "build -Dwarehouse.largeInput=1";
    private static final String TOTALS = "select v % 3 as g, count(*) as n, max(id) as last from ";
    private static final String MERGE = "materialized='incremental' unique_key='id'";
    private static final List<String> WRITERS = List.of(
            MERGE,
            MERGE + " incremental_strategy='delete+insert'",
            "materialized='incremental' incremental_strategy='append'",
            "snapshot unique_key='id' strategy='check' check_cols='all' hard_deletes='invalidate'",
            "snapshot unique_key='id' strategy='check' check_cols='all' hard_deletes='new_record'");

    private @TempDir Path folder;

    static List<String> writers() {
        return WRITERS;
    }

    private TestProject project(TestEngine engine, String writer) {
        var project = new TestProject(folder, engine);
        project.write(
                "models/sources.yml",
                "sources: [{name: raw, tables: [{name: t}]}]\nstreams: [{name: changes, model: w, show_initial_rows: true}]");
        project.sql(
                "create schema raw; create table raw.t as select cast(n as int) as id, cast(n as int) as v from generate_series(1, 400) as s(n)");
        project.write(
                (writer.startsWith("snapshot") ? "snapshots" : "models") + "/w.sql",
                "<@config " + writer.replaceFirst("^snapshot ", "")
                        + "/> select * from ${source('raw', 't')} <#if is_incremental()> where id <= 5 or id > 400 </#if>");
        project.write("models/d.sql", "<@config materialized='dynamic'/> " + TOTALS + "${ref('w')} group by 1");
        project.write(
                "models/c.sql",
                "<@config materialized='incremental'/> select id, v, case __change_type when 'INSERT' then 1 else -1 end as sign from ${stream('changes')}");
        project.succeeds(BUILD + " -DasOf=2024-01-01");
        return project;
    }

    private static void assertReadersAgree(TestProject project) {
        assertThat(project.rows("select * from analytics.d"))
                .containsExactlyInAnyOrderElementsOf(project.rows(TOTALS + "analytics.w group by 1"));
        assertThat(project.rows("select id, v, sum(sign) from analytics.c group by 1, 2 having sum(sign) <> 0"))
                .containsExactlyInAnyOrderElementsOf(
                        project.rows("select id, v, count(*) from analytics.w group by 1, 2"));
    }

    @ParameterizedTest
    @MethodSource("writers")
    void onDuckDb(String writer) {
        readersGetEachWrite(project(TestEngine.DUCKDB, writer));
    }

    @ParameterizedTest
    @Tag("postgres")
    @MethodSource("writers")
    void onPostgres(String writer) {
        readersGetEachWrite(project(TestEngine.POSTGRES, writer));
    }

    private static void readersGetEachWrite(TestProject project) {
        for (int day = 2; day < 6; day++) {
            project.sql(
                    "update raw.t set v = v + 1 where id <= 2; delete from raw.t where id = %d; insert into raw.t values (%d, null)"
                            .formatted(day + 1, 400 + day));
            // On one day the readers do not run, so that they then have two writes to take.
            String output = project.succeeds(BUILD + " -DasOf=2024-01-0" + day + (day == 3 ? " -Dselect=w" : ""));
            if (day != 3) {
                assertThat(output).containsPattern("d dynamic.* incremental");
                assertReadersAgree(project);
            }
        }
        assertThat(
                        project.rows(
                                "select table_name from information_schema.columns where column_name = '__wh_version' and table_name not in (select table_name from information_schema.columns where column_name = 'g')"))
                .singleElement()
                .satisfies(log -> assertThat(project.rows("select * from analytics__state." + log))
                        .isEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "update analytics.w set v = v + 1 where id = 300",
                "delete from analytics.w where id = 400",
                "update analytics.w set v = 3 - v where id in (1, 2); delete from raw.t where id <= 2"
            })
    void aWriteByHandIsNotMissed(String edit) {
        TestProject project = project(TestEngine.DUCKDB, MERGE);
        project.sql(edit + "; update raw.t set v = 77 where id = 4");

        assertThat(project.succeeds(BUILD)).containsPattern("d dynamic.* full");

        assertReadersAgree(project);
    }

    @Test
    void aFullRefreshOrANewColumnOfTheWriterReachesItsReaders() {
        TestProject project = project(TestEngine.DUCKDB, MERGE + " on_schema_change='append_new_columns'");
        project.sql("delete from raw.t where id = 200");
        project.succeeds(BUILD + " -Dselect=w -DfullRefresh");
        project.succeeds(BUILD);
        assertReadersAgree(project);

        project.sql("alter table raw.t add x int; update raw.t set v = 8, x = 1 where id = 1");
        project.succeeds(BUILD);
        assertReadersAgree(project);
    }

    @Test
    @Tag("postgres")
    void aBigintWhoseBitMovesToItsOtherHalfHasChanged() {
        var project = new TestProject(folder, TestEngine.POSTGRES);
        project.write(
                "models/w.sql", "<@config " + MERGE + "/> select 1 as id, cast(${var('flags')} as bigint) as flags");
        project.write("models/d.sql", "<@config materialized='dynamic'/> select flags from ${ref('w')}");
        Stream.of("2", "1", "4294967296").forEach(flags -> project.succeeds(BUILD + " -Dvar.flags=" + flags));
        assertThat(project.rows("select * from analytics.d")).containsExactly("4294967296");

        project.sql("update analytics.w set flags = 1");
        project.succeeds(BUILD + " -Dselect=d -Dvar.flags=1");
        assertThat(project.rows("select * from analytics.d")).containsExactly("1");
    }
}
