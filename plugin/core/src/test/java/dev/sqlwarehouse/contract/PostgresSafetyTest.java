package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Safe defaults that turn on what only PostgreSQL has. */
@Tag("postgres")
class PostgresSafetyTest extends ProjectTest {
    PostgresSafetyTest() {
        super(TestEngine.POSTGRES);
    }

    private boolean isVersion18() {
        return project()
                .rows("select current_setting('server_version_num')::int >= 180000")
                .contains("true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"t.gross", "(t).gross", "x *** 1", "cast(x as price)", "x::price"})
    void aFunctionOfTheUsersIsFoundInAnyGuise(String value) {
        source("x int", "(10)");
        sql("""
            create table raw.u as select 2 as rate;
            create type price as (cents int);
            create function gross(raw.t) returns int stable language sql as 'select $1.x * rate from raw.u';
            create function times(int, int) returns int stable language sql as 'select $1 * rate from raw.u';
            create function priced(int) returns price stable language sql as 'select $1 * rate from raw.u';
            create operator *** (leftarg = int, rightarg = int, function = times);
            create cast (int as price) with function priced""");
        model("m", DYNAMIC, "select cast(" + value + " as text) as v from ${source('raw', 't')} t");
        succeeds("run");
        sql("update raw.u set rate = 3");

        succeeds("run");

        assertRows("select trim(v, '()') from analytics.m", "30");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'now()'::timestamptz",
                "timestamptz $$ Today, 10:00 pm $$",
                "cast(E'tomorrow UTC' as timestamptz)",
                "user",
                "xmin::text"
            })
    void whatChangesByItselfRebuildsOnEveryRun(String value) {
        source("x int", "(10)");
        model("m", DYNAMIC, "select " + value + " as v from ${source('raw', 't')}");
        model("label", DYNAMIC, "select 'buy now' as v from ${source('raw', 't')}");
        succeeds("run");

        assertThat(succeeds("run"))
                .containsPattern("m +dynamic.* full: it uses")
                .containsPattern("label .* unchanged");
    }

    @Test
    void aProcedureInAHookRebuildsItsDynamicTable() {
        source("x int", "(1)");
        sql("create procedure raise_all() language plpgsql as 'begin update analytics.m set x = x + 1; end'");
        model("m", DYNAMIC + " post_hook='call raise_all()'", FROM_T);
        succeeds("run");
        sql("insert into raw.t values (10)");

        succeeds("run");

        assertRows("select x from analytics.m", "2", "11");
    }

    @Test
    void aSandboxsHookTouchesNoTableOrPublicationOfProduction() {
        sql("create table orders (id int); create publication feed");
        model("m", TABLE, "select 1 as id");
        succeeds("run");
        model(
                "m",
                TABLE
                        + " post_hook=['alter table ${this} add primary key (id)', 'alter table orders add foreign key (id) references ${this}', 'alter publication feed add table ${this}']",
                "select 2 as id");

        succeeds("run" + IN_SANDBOX);

        assertRows(
                "select conrelid::regclass::text from pg_constraint where contype in ('p', 'f') and conrelid >= 16384 union all select tablename::text from pg_publication_tables",
                "pr.m");
    }

    @Test
    void aSandboxsHookWritesThroughNoViewAndMayCallTheEnginesOwnFunctions() {
        source("id int, mail text", "(1, 'a')");
        model("v", "", FROM_T);
        succeeds("run");
        model("v", "", FROM_T + " where id > 0");
        model(
                "m",
                TABLE
                        + " post_hook=['update ${ref(\"v\")} set id = 9', \"update ${this} set mail = encode(mail::bytea, 'hex')\"]",
                "select * from ${ref('v')}");

        succeeds("run" + IN_SANDBOX);

        assertRows("select * from raw.t union all select * from pr.m", "1|a", "1|61");
    }

    @Test
    void anAttributesNewNameReachesAReaderOfItsJsonAndSoDoesAnAliasInAnotherCase() {
        sql("create type pair as (a int)");
        source("p pair", "(row(1))");
        model("d", DYNAMIC, "select to_jsonb(p)::text as j from ${source('raw', 't')}");
        model("v", "", "select 1 as \"${var('alias', 'total')}\"");
        model(
                "i",
                "materialized='incremental' on_logic_change='rebuild'",
                "select to_jsonb(v)::text as j from ${ref('v')} v");
        succeeds("run");
        sql("alter type pair rename attribute a to b");

        succeeds("run -Dvar.alias=Total");

        assertRows("select j from analytics.d union all select j from analytics.i", "{\"b\": 1}", "{\"Total\": 1}");
    }

    @Test
    void aFailedGrantPublishesNothing() {
        model("m", TABLE + " grants={'select': ['public']}", "select 1 as id");
        succeeds("run");
        model("m", TABLE + " grants={'select': ['no_such_role']}", "select 1 as id, 90000 as salary");

        assertThat(fails("run")).contains("no_such_role");

        assertThat(project().columns("analytics.m")).containsExactly("id integer");
    }

    @Test
    void aWiderColumnLeavesAGeneratedOneComputed() {
        model(
                "m",
                "materialized='incremental' on_schema_change='ignore'",
                "select cast(1 as ${var('type', 'int')}) as id, 2 as n");
        succeeds("run");
        sql("alter table analytics.m add twice int generated always as (n * 2) stored");

        succeeds("run -Dvar.type=bigint");

        assertRows("select twice from analytics.m", "4", "4");
    }

    @Test
    void aGeneratedColumnsNewExpressionAndANamedNotNullAreFollowed() {
        boolean virtual = isVersion18();
        source("net int, gross int generated always as (net * 2) " + (virtual ? "virtual" : "stored"), "(10)");
        model("d", DYNAMIC, "select sum(gross) as total from ${source('raw', 't')}");
        model("m", TABLE, "select 1 as id");
        succeeds("run");
        sql(
                virtual
                        ? "alter table raw.t alter gross set expression as (net * 3); alter table analytics.m add constraint needed not null id"
                        : "alter table raw.t drop gross, add gross int generated always as (net * 3) stored; alter table analytics.m add constraint needed check (id is not null)");

        succeeds("run");

        assertRows(
                "select total, conname::text from analytics.d, pg_constraint where conrelid = 'analytics.m'::regclass",
                "30|needed");
    }
}
