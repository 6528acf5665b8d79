package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.ChildRun;
import dev.sqlwarehouse.testing.Server;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DuckDbTest extends EngineContract implements IndexContract, HookContract {
    DuckDbTest() {
        super(TestEngine.DUCKDB);
    }

    @Test
    void ownSyntaxReachesTheEngineUntouched() {
        model(
                "m",
                "",
                "from (select [1, 2, 3][1:2] as list, {'a': 1}.a as field, $$it's; ?$$ as text, 7 // 2 as half,)");
        succeeds("run");

        assertRows("select * from analytics.m", "[1, 2]|1|it's; ?|3");
    }

    @Override
    public String commentOnM() {
        return "select comment from duckdb_tables() where table_name = 'm'";
    }

    @Test
    void queryThatTheParserCannotReadIsRebuiltUnlessItsKeyIsDeclared() {
        source("id int, v int", "(1, 3), (2, 3)");
        String query =
                "select id, sum(v) // 2 as half from ${source('raw', 't')} semi join range(9) as r(n) on n = id group by all";
        model("unproven", DYNAMIC, query);
        model("declared", DYNAMIC + " refresh_key='id'", query);
        model("hidden", DYNAMIC, "select id from raw.undeclared");
        sql("create table raw.undeclared (id int)");
        succeeds("run");
        sql("insert into raw.t values (2, 3)");

        assertThat(succeeds("run"))
                .contains(
                        "full: the plugin cannot read its SQL from 'semi' on at models/unproven.sql:",
                        "incremental by id: 1 key",
                        "full: it reads raw.undeclared without ref()");
        assertRows("select * from analytics.declared", "1|1", "2|3");
    }

    @Test
    void joinDoesNotChangeWhichRowsALimitKeeps() {
        sql("create table raw.t as select cast(n as int) as k, cast(n % 4 as int) as g from range(1, 9) as r(n)");
        sql("create table raw.u as from (values (1, 1), (2, 2)) as u(g, n)");
        model("m", DYNAMIC, """
            select best.k, u.g
            from (select t.k, t.g from ${source('raw', 't')} as t left join ${source('raw', 'u')} as u on u.n = t.k order by t.k desc limit 3) as best
            join ${source('raw', 'u')} as u on u.g = best.g""");
        succeeds("run -Dwarehouse.largeInput=5");

        assertRows("select * from analytics.m", "6|2");
    }

    @Test
    void auditFindsRowsThatWereChangedByHand() {
        source("id int, v int", "(1, 1), (2, 1)");
        model("m", DYNAMIC, TOTALS);
        succeeds("run");
        sql("update analytics.m set v = 2 where id = 1");

        assertThat(fails("audit")).contains("id=1");
    }

    @Test
    void schemaMayHaveTheNameOfTheFile() {
        model("m", "materialized='incremental' unique_key='a'", "select 1 as a");
        model("v", "", "select * from ${ref('m')}");

        succeeds("run -Dwarehouse.schema=warehouse");
        succeeds("run -Dwarehouse.schema=warehouse");

        assertRows("select a from warehouse.warehouse.v", "1");
    }

    @Test
    void viewThatWasAlreadyBrokenBlocksNothing() {
        model("m", "materialized='table'", "select 1 as a");
        succeeds("run");
        sql("create table raw.u (b int); create view raw.old as select * from analytics.m, raw.u; drop table raw.u");

        model("m", "materialized='table'", "select 2 as c");
        succeeds("run");

        assertRows("select c from analytics.m", "2");
    }

    @Test
    void nestedValuesAreComparedAndKept() {
        snapshot("unique_key='id' strategy='check' check_cols='all'");
        source("id int, tags int[], detail struct(a int)", "(1, [1], {'a': 1}), (2, [2], {'a': 2})");
        succeeds("snapshot -DasOf=2024-01-01");
        source("id int, tags bigint[], detail struct(a int)", "(1, [3000000000], {'a': 1}), (2, [2], {'a': 2})");

        assertThat(succeeds("snapshot")).contains("0 new, 1 changed");
    }

    @Test
    void microbatchTellsTablesApartByTheirCatalog() {
        project().write("models/sources.yml", """
            sources:
              - {name: eu, database: eu, schema: raw, tables: [{name: events, event_time: seen}]}
              - {name: us, database: us, schema: raw, tables: [{name: events, event_time: seen}]}
            """);
        model(
                "m",
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='day' begin='2024-01-01'",
                "select * from ${source('eu', 'events')} union all select * from ${source('us', 'events')}");

        project().keepingOpen(() -> {
            for (String region : List.of("eu", "us")) {
                sql(
                        "attach ':memory:' as %1$s; create schema %1$s.raw; create table %1$s.raw.events as select '%1$s' as region, date '2024-01-01' as seen"
                                .formatted(region));
            }
            succeeds("run -DasOf=2024-01-01");
        });

        assertRows("select region from analytics.m", "eu", "us");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        real         | 1.5                 | double       | 1234567.89
        timestamp_s  | 2024-01-01 00:00:00 | timestamp    | 2024-01-01 00:00:00.123456
        timestamp_ms | 2024-01-01 00:00:00 | timestamp    | 2024-01-01 00:00:00.123456
        utinyint     | 1                   | integer      | -300
        integer[]    | [1]                 | double[]     | [1.5]
        float[]      | [1.5]               | double[]     | [1234567.89]
        enum('a')    | a                   | enum('a','A') | A
        """)
    void noTypeIsTakenForAWiderOne(String narrow, String first, String wide, String second) {
        assertSecondValueSurvives(narrow, first, wide, second);
    }

    @Test
    void checkPassesOverAPivotThatIsBuilt() {
        source("id int, k varchar, n int", "(1, 'a', 2)");
        model("p", TABLE, "pivot ${source('raw', 't')} on k using sum(n) group by id");
        model("c", "", "select id, a from ${ref('p')}");
        succeeds("build");

        assertThat(succeeds("check")).contains("2 checked");
    }

    @Test
    void showFailsOnAnErrorLateInTheResultAndKeepsTheOrder() {
        model(
                "m",
                "",
                "select cast(case when i < ${var('good')} then '' || i else 'oops' end as int) as n from range(400000) r(i)");

        assertThat(fails("show -Dselect=m -Doutput=out.csv -Dvar.good=390000")).contains("oops");
        assertThat(project().file("./out.csv")).doesNotExist();
        assertThat(
                        succeeds(
                                "show -Dvar.good=1 -Dformat=csv -Dlimit=2 -Dsql=\"select i from range(9) r(i) order by i desc\""))
                .startsWith("i\n8\n7\n");
    }

    @Test
    void urlsThatAreNoLocalFileAndPathsThatTheDriverWouldCutAreRefused() {
        model("m", "", "select 1 as id");
        var inOddFolder =
                new TestProject(project().folder().resolve("a;b"), new Server("jdbc:duckdb:warehouse.duckdb", "", ""));

        assertThat(fails("run -Dwarehouse.url=jdbc:duckdb:md:shop")).contains("not a local file (md:)");
        assertThat(inOddFolder.fails("run")).contains("has a ';'");
    }

    @Test
    void aTempFolderThatCannotTakeTheLibraryIsNamed() throws IOException {
        model("m", "", "select 1 as id");

        assertThat(ChildRun.fails(
                        project(), "run", "-Djava.io.tmpdir=" + project().file("./absent")))
                .contains("cannot unpack and load DuckDB's library in", "absent");
    }

    @Test
    void aWiderTypeKeepsTheTablesConstraints() {
        model(
                "m",
                "materialized='incremental' unique_key='id'",
                "select ${var('id', 1)} as id, cast(${var('v', 1)} as ${var('type', 'int')}) as v");
        succeeds("run");
        sql(
                "alter table analytics.m alter v set not null; alter table analytics.m alter v set default 7; alter table analytics.m add primary key (id)");
        assertThat(fails("run -Dvar.type=bigint -Dvar.id=2 -Dvar.v=null")).contains("NOT NULL");
        assertThat(succeeds("run -Dvar.type=bigint -Dvar.id=2")).contains("widened v");
        sql("insert into analytics.m (id) values (2), (3) on conflict do nothing");
        assertRows("select * from analytics.m", "1|1", "2|1", "3|7");
    }

    @Test
    void theFolderOfANewFileIsMade() {
        model("m", "", "select 1 as id");

        succeeds("run -Dwarehouse.url=jdbc:duckdb:data/new/shop.duckdb");

        assertThat(project().file("./data/new/shop.duckdb")).exists();
    }

    @Test
    void checkSeesWhatTheFirstHooksAttachAndRunsNothingElseOfThem() {
        project().write("models/sources.yml", """
            on-run-start: ["attach if not exists 'other.duckdb' as other", "create table if not exists other.main.o (id int)", "insert into other.main.o values (1)"]
            sources: [{name: other, database: other, schema: main, tables: [{name: o}]}]""");
        model("m", TABLE, "select id from ${source('other', 'o')}");
        succeeds("build");
        project().closeBetweenGoals();

        succeeds("check");
        assertThat(succeeds("show -Dselect=m -Dformat=csv"))
                .startsWith("id\n1\n")
                .doesNotContain("1\n1\n");

        model("m", TABLE, "select absent from ${source('other', 'o')}");
        assertThat(fails("check")).contains("absent");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        csv   | integer       | 7.0                  | 7
        csv   | varchar       | 007                  | 007
        csv   | integer       | 1.6                  |
        csv   | decimal(10,2) | 10.555               |
        jsonl | decimal(10,2) | 10.5                 | 10.50
        jsonl | varchar       | "2024-01-01"         | 2024-01-01
        jsonl | decimal(20,2) | 12345678901234567.89 |
        """)
    void aFileInPlaceHasItsDeclaredTypesAndRoundsNothing(String ending, String type, String written, String expected) {
        project()
                .write(
                        "models/sources.yml",
                        "sources: [{name: raw, tables: [{name: t, external_location: a.%s, columns: [{name: n, data_type: '%s'}]}]}]"
                                .formatted(ending, type));
        project()
                .write(
                        "./a." + ending,
                        (ending.equals("csv") ? "id,n\n1,%s\n" : "{\"id\": 1, \"n\": %s}\n").formatted(written));
        model("m", DYNAMIC, "select t.id, n from ${source('raw', 't')} as t");

        if (expected == null) {
            assertThat(fails("build")).contains("in the column n cannot be kept as " + type);
        } else {
            succeeds("build");
            assertRows("select * from analytics.m", "1|" + expected);
            assertThat(project().columns("analytics.m")).contains("n " + type);
        }
    }
}
