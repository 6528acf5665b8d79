package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.testing.Application;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each type of an application's database is kept exactly, or refused by name. */
class MirrorTypesTest {
    /** Each line has a type, a value, and its text in DuckDB. */
    private static final String POSTGRES = """
            smallint | -32768 | -32768
            bigint | 9223372036854775807 | 9223372036854775807
            numeric(38,10) | 1234567890123456789012345678.0123456789 | 1234567890123456789012345678.0123456789
            numeric | 1.5 | 1.500000000
            real | 1.1754944e-38 | 1.1754944e-38
            double precision | 0.30000000000000004 | 0.30000000000000004
            double precision | NaN | nan
            double precision | -Infinity | -inf
            money | 12.34 | $12.34
            boolean | f | false
            char(4) | ab | ab
            varchar(3) | 😀é日 | 😀é日
            text | \\N | \\N
            name | a | a
            bytea | \\x005c27 | \\x00\\x5C\\x27
            date | 0001-01-01 | 0001-01-01
            date | infinity | infinity
            timestamp | 9999-12-31 23:59:59.999999 | 9999-12-31 23:59:59.999999
            timestamp(0) | 1582-10-10 00:00:00 | 1582-10-10 00:00:00
            timestamptz | 1900-01-01 00:00:00+01 | 1899-12-31 23:00:00+00
            time | 23:59:59.999999 | 23:59:59.999999
            timetz | 01:02:03+04 | 01:02:03+04
            interval | 1 mon -2 days 03:00:00.5 | 1 mon -2 days +03:00:00.5
            uuid | ffffffff-0000-0000-0000-00000000000a | ffffffff-0000-0000-0000-00000000000a
            json | {"a":  1.10} | {"a":  1.10}
            jsonb | {"a":  1e2} | {"a": 100}
            xml | <a/> | <a/>
            inet | 10.0.0.1/8 | 10.0.0.1/8
            macaddr | 08:00:2b:01:02:03 | 08:00:2b:01:02:03
            bit(3) | 101 | 101
            varbit | 1 | 1
            point | (1,2) | (1,2)
            int4range | [1,5] | [1,6)
            tsvector | a:1 | 'a':1
            oid | 4294967295 | 4294967295
            regclass | pg_class | pg_class
            integer[] | {{1,NULL},{3,4}} | {{1,NULL},{3,4}}
            text[] | {"a,b",""} | {"a,b",""}
            mood | so so | so so
            mood[] | {"so so"} | {"so so"}
            price | 1.25 | 1.25
            pair | (1,"x y") | (1,"x y")
            """;

    /** Each line has a type, a value in SQL, and its text in the warehouse. */
    private static final String MARIADB = """
            tinyint(1) | 2 | 2
            tinyint unsigned | 255 | 255
            smallint unsigned | 65535 | 65535
            mediumint unsigned | 16777215 | 16777215
            int(5) unsigned zerofill | 4294967295 | 4294967295
            bigint | -9223372036854775808 | -9223372036854775808
            bigint unsigned | 18446744073709551615 | 18446744073709551615
            bit(64) | ~0 | 18446744073709551615
            bit(1) | 1 | 1
            decimal(30,8) | -1234567890123456789012.00000001 | -1234567890123456789012.00000001
            float | 1.2345678 | 1.2345678
            double | 0.30000000000000004 | 0.30000000000000004
            year | 2155 | 2155
            date | '1000-01-01' | 1000-01-01
            datetime(6) | '2024-03-31 02:30:00.000001' | 2024-03-31 02:30:00.000001
            timestamp(3) null | from_unixtime(86400.5) | 1970-01-02 00:00:00.5+00
            time(6) | '23:59:59.999999' | 23:59:59.999999
            char(4) | 'ab' | ab
            varchar(4) character set latin1 | 'é€' | é€
            longtext | '😀' | 😀
            enum('x', 'y z') | 2 | y z
            set('a', 'b') | 3 | a,b
            json | '{"a": 1.10}' | {"a": 1.10}
            uuid | '123e4567-e89b-12d3-a456-426655440000' | 123e4567-e89b-12d3-a456-426655440000
            inet6 | '::1' | ::1
            """;

    private @TempDir Path folder;

    private static List<List<String>> parse(String table) {
        return table.lines().map(line -> List.of(line.split(" \\| ", -1))).toList();
    }

    private static String each(List<List<String>> types, IntFunction<String> part) {
        return IntStream.range(0, types.size()).mapToObj(part).collect(joining(", "));
    }

    private Application copyOf(Application application, List<List<String>> types, UnaryOperator<String> literal) {
        application.sql(
                "create table orders (id int primary key, %s); insert into orders (id) values (2); insert into orders values (1, %s)"
                        .formatted(
                                each(
                                        types,
                                        index -> "c" + index + " "
                                                + types.get(index).get(0)),
                                each(
                                        types,
                                        index -> literal.apply(types.get(index).get(1)))));
        application.project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}]}]");
        application.mirror("");
        return application;
    }

    private static void assertTexts(TestProject project, List<List<String>> types) {
        project.succeeds("ingest");
        String texts = each(types, index -> "cast(c" + index + " as varchar)");
        assertThat(project.rows("select " + texts + " from raw.t where id = 1")
                        .get(0)
                        .split("\\|", -1))
                .containsExactlyElementsOf(
                        types.stream().map(type -> type.get(2)).toList());
        assertThat(project.rows("select " + texts + " from raw.t where id = 2")
                        .get(0)
                        .split("\\|", -1))
                .containsOnly("NULL");
        assertThat(project.succeeds("ingest")).contains("unchanged");
    }

    private Application postgres(TestEngine engine) {
        var application = Application.onPostgres(new TestProject(folder, engine));
        application.sql(
                "create type mood as enum ('so so'); create domain price as numeric(5, 2); create type pair as (a int, b text)");
        return copyOf(application, parse(POSTGRES), SqlText::literal);
    }

    @Test
    @Tag("postgres")
    void postgresIntoDuckDb() {
        assertTexts(postgres(TestEngine.DUCKDB).project(), parse(POSTGRES));
    }

    @Test
    @Tag("postgres")
    void postgresKeepsItsOwnTypes() {
        Application application = postgres(TestEngine.POSTGRES);
        application.project().succeeds("ingest");

        assertThat(application.project().succeeds("ingest")).contains("unchanged");
        assertThat(application.project().rows("select cast(t as text) from raw.t as t"))
                .containsExactlyInAnyOrderElementsOf(application.rows(
                        "select cast(o as text) from set_config('timezone', 'UTC', false), orders as o"));
        assertThat(application.project().columns("raw.t")).contains("c22 interval", "c36 _int4", "c38 varchar");
    }

    @ParameterizedTest
    @Tag("mariadb")
    @Tag("postgres")
    @EnumSource(names = {"DUCKDB", "POSTGRES"})
    void mariaDb(TestEngine engine) {
        Application application =
                copyOf(Application.onMariaDb(new TestProject(folder, engine)), parse(MARIADB), value -> value);
        assertTexts(application.project(), parse(MARIADB));

        application.sql(
                "alter table orders add bytes varbinary(4) default x'00ff', add place point; update orders set place = point(1, 2)");
        application.project().succeeds("ingest");
        assertThat(application.project().rows("select distinct octet_length(bytes), octet_length(place) from raw.t"))
                .containsExactly("2|25");
    }

    @ParameterizedTest
    @Tag("postgres")
    @CsvSource(delimiter = '|', textBlock = """
            numeric | 0.0000000001
            numeric(9,2) | NaN
            numeric(50,0) | 100000000000000000000000000000000000000000
            date | 0044-03-15 BC
            time | 24:00:00
            """)
    void aPostgresValueThatDuckDbWouldChangeIsRefusedOrKeptAsText(String type, String value) {
        assertRefusedOrText(Application.onPostgres(new TestProject(folder, TestEngine.DUCKDB)), type, value);
    }

    @ParameterizedTest
    @Tag("mariadb")
    @CsvSource(delimiter = '|', textBlock = """
            date | 0000-00-00
            datetime | 2024-00-10 00:00:00
            time | 838:59:59
            time | -01:00:00
            decimal(65,30) | 0.000000000000000000000000000001
            """)
    void aMariaDbValueThatDuckDbWouldChangeIsRefusedOrKeptAsText(String type, String value) {
        assertRefusedOrText(Application.onMariaDb(new TestProject(folder, TestEngine.DUCKDB)), type, value);
    }

    private void assertRefusedOrText(Application application, String type, String value) {
        TestProject project = copyOf(application, List.of(List.of(type, value)), SqlText::literal)
                .project();

        assertThat(project.fails("ingest")).contains("pipes/p.yml:2", "in the column c0 cannot be kept as");

        assertThat(project.relations("raw")).isEmpty();
        new PipeProject(project).table("id integer", "c0 varchar");
        project.succeeds("ingest");
        assertThat(project.rows("select c0 from raw.t where id = 1")).containsExactly(value);
    }
}
