package dev.sqlwarehouse.contract.queries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries whose meaning turns on an engine's own rules for names, types and catalogs. Each must equal itself as a dynamic table. */
class AwkwardQueriesTest {
    private static final String ROWS = """
            create schema if not exists raw;
            create table raw.t (id int, k int, ts timestamp, "Name" varchar, txt varchar);
            insert into raw.t values (1, 1, '2024-01-01 01:00', 'Ann', '1'), (2, 1, '2024-01-01 02:00', 'ann', '2'), (10, 2, null, 'Bo', 'x');
            create table raw.u (uid int, cust int, "ID" int);
            insert into raw.u values (1, 1, 1), (7, 5, 7)""";
    private static final String CHANGE =
            "insert into raw.t values (11, 5, '2024-01-01 03:00', 'ANN', '3'); update raw.u set cust = 2 where uid = 1";
    private static final List<String> ON_BOTH = List.of(
            "with x as (select k, count(*) from @t group by k) select * from x",
            "select lower(\"Name\") as name, count(*) as n from @t group by name",
            "select id from @t where exists (select 1 from @u where uid = id)",
            "select id from @t where exists (select u.cust as k from @u as u where u.cust = k)",
            "select id from @t as t where exists (select u.cust as k from @u as u where u.cust = k and u.uid <= t.id)",
            "select id, (select uid from @u as u where u.cust = t.k order by uid desc limit 1) as last from @t as t",
            "select id, k as __sign, k as __version from @t",
            "select id, gcd(id, 4) as shared, case when k = 1 then 'today' else 'earlier' end as label from @t");

    @TempDir
    private Path folder;

    private TestProject project;

    @Test
    void namesOnDuckDb() {
        check(
                TestEngine.DUCKDB,
                List.of(
                        "select to_json(struct_pack(id, other := k)) as named, to_json({'id': id}) as spelled from @t",
                        "with x as (select k, sum(id) from @t group by k) select k, \"sum(id)\" as total from x",
                        "select t.k, count(*) as n from @t as t group by grouping sets ((t.k), (k, id))",
                        "with x as (select k, sum(id), min(id) + sum(k) from @t group by k) select * from x unpivot (v for what in (columns(* exclude k)))"));
    }

    @Test
    @Tag("postgres")
    void namesOnPostgres() {
        check(
                TestEngine.POSTGRES,
                List.of(
                        "select distinct on (ts) ts::date, id from @t order by ts, id desc",
                        "with x as (select id::text, k from @t order by id limit 2) select k, count(*) as n from x group by k",
                        "with x as (select k::bigint, count(*) from @t group by k) select k, count from x",
                        "with \"X\" as (select id from @t), x as (select uid as id from @u) select id from \"X\"",
                        "select * from @t natural join @u",
                        "select distinct on (k) k, unnest(array[id, 0]) as n from @t order by k, id",
                        "select id::bit(3) as b from @t union all select uid::bit(4) from @u"));
    }

    private void check(TestEngine engine, List<String> own) {
        start(engine, ROWS);
        List<String> queries = Stream.concat(ON_BOTH.stream(), own.stream()).toList();
        IntStream.range(0, queries.size()).forEach(index -> model("q" + index, "", queries.get(index)));
        for (String change : List.of("select 1", CHANGE, "delete from raw.t where id = 2")) {
            project.sql(change);
            assertThat(project.succeeds("run")).doesNotContain("failed", "full: it calls", "full: it uses");
            IntStream.range(0, queries.size()).forEach(index -> assertEqualsItsQuery("q" + index, queries.get(index)));
        }
    }

    @Tag("postgres")
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            select id, flag from @t => alter table raw.t drop flag; alter table raw.t add flag int default 0
            select id, mood::text from @t => alter type mood rename value 'ok' to 'fine'
            select min(s) from @t => alter table raw.t alter s type text collate "en-x-icu"
            select id from @t => alter table raw.t rename to old; alter table raw.u rename to t; alter table raw.old rename to u
            select sum(n)::text, avg(n)::text from @t => delete from raw.t where id = 2
            select n::text, count(*) from @t group by t.n => update raw.t set n = 1.0 where id = 1
            """)
    void aChangeThatWritesNoRowOrLeavesAScaleBehind(String query, String change) {
        start(TestEngine.POSTGRES, """
                create schema if not exists raw; create type mood as enum ('ok');
                do $$ begin
                    create table raw.t (id int, mood mood, s text collate "C", n numeric, flag int);
                    insert into raw.t values (1, 'ok', 'a', 1, 1), (2, 'ok', 'B', 0.12345678901234567890123, 2);
                    create table raw.u as select id + 5 as id, mood, s, n, flag from raw.t;
                end $$""");
        model("m", "", query);
        project.succeeds("run");
        List<String> before = project.rows("select * from analytics.m");
        project.sql(change);
        project.succeeds("run");
        assertEqualsItsQuery("m", query);
        assertThat(project.rows("select * from analytics.m")).isNotEqualTo(before);
    }

    @Test
    @Tag("postgres")
    void whatLiesBeyondTheInputsIsReadAgainEvenUnderARefreshKey() {
        start(
                TestEngine.POSTGRES,
                ROWS + "; create function rate() returns bigint language sql stable as 'select count(*) from raw.u'");
        model("keyed", "refresh_key='k'", "select k, sum(id) * rate() as total from @t group by k");
        model("ended", "", "select id, case when ts is null then 'now' else ts end as ended from @t");
        model("morning", "", "select id from @t where ts < timestamp 'today 06:00'");
        project.succeeds("run");
        project.sql("delete from raw.u where uid = 1");
        assertThat(project.succeeds("run")).contains("it uses 'now'", "it uses 'today 06:00'");
        assertThat(project.rows("select * from analytics.keyed")).containsExactlyInAnyOrder("1|3", "2|10");
    }

    @Tag("postgres")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table raw.u add more int",
                "alter table raw.u rename to old; create table raw.u (like raw.old)"
            })
    void aViewThatIsOlderThanItsTableIsReadAsItStands(String change) {
        start(TestEngine.POSTGRES, ROWS);
        project.write("models/v.sql", "select * from ${source('raw', 'u')}");
        project.write("models/m.sql", "<@config materialized='dynamic'/> select * from ${ref('v')}");
        project.succeeds("run");
        project.sql(change + "; insert into raw.u values (3)");
        project.succeeds("run -Dselect=m");
        assertEqualsItsQuery("m", "select * from analytics.v");
    }

    @Test
    void aNegativeZeroKeepsItsSign() {
        start(TestEngine.DUCKDB, "create schema raw; create table raw.t as select 1 as id, 1.5::double as x");
        model("m", "", "select id, x from @t");
        project.succeeds("run");
        project.sql("insert into raw.t values (2, '-0.0'), (3, 2); delete from raw.t where id = 1");

        assertThat(project.succeeds("run")).contains("incremental");
        assertThat(project.rows("select cast(x as varchar) from analytics.m")).containsExactlyInAnyOrder("-0.0", "2.0");
    }

    @Test
    void aCastIsNotAppliedToRowsThatAJoinLeavesOut() {
        start(TestEngine.DUCKDB, ROWS);
        project.write(
                "models/sources.yml",
                "sources: [{name: raw, tables: [{name: u}, {name: t, change_tracking: append_only, cursor: id}]}]");
        model("m", "", "select sum(cast(t.txt as int)) as total from @t as t join @u as u on u.cust = t.k");
        assertThat(project.succeeds("run -Dwarehouse.largeInput=3")).doesNotContain("failed");
        assertThat(project.rows("select * from analytics.m")).containsExactly("3");
    }

    private void start(TestEngine engine, String statements) {
        project = new TestProject(folder, engine);
        project.write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}, {name: u}]}]");
        project.withSession(session -> session.execute(statements));
    }

    private void model(String name, String config, String query) {
        project.write(
                "models/" + name + ".sql",
                "<@config materialized='dynamic' " + config + "/> "
                        + query.replaceAll("@(\\w)", "\\${source('raw', '$1')}"));
    }

    private void assertEqualsItsQuery(String name, String query) {
        assertThat(project.rows("select * from analytics." + name))
                .as(query)
                .containsExactlyInAnyOrderElementsOf(project.rows(query.replace("@", "raw.")));
    }
}
