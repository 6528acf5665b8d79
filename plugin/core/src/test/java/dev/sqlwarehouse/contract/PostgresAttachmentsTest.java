package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever PostgreSQL lets users attach to a table, a view or a row type outlives a rebuild, or stops it by name. */
@Tag("postgres")
class PostgresAttachmentsTest extends ProjectTest {
    private static final String QUERY = "select ${var('n', 1)} as id, cast(1 as ${var('type', 'int')}) as v";
    private static final String PASSES =
            "create function raw.pass() returns trigger language plpgsql as $$ begin return coalesce(new, old); end $$; ";

    PostgresAttachmentsTest() {
        super(TestEngine.POSTGRES);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            alter table M alter id set not null => pg_attribute where attrelid = 'M'::regclass and attname = 'id' and attnotnull
            alter table M set (fillfactor = 70) => pg_class where oid = 'M'::regclass and reloptions = '{fillfactor=70}'
            alter table M replica identity full => pg_class where oid = 'M'::regclass and relreplident = 'f'
            alter table M alter id set not null; create unique index i on M (id); alter table M replica identity using index i => pg_index where indisreplident
            alter table M alter v set default 7 => pg_attrdef where adrelid = 'M'::regclass
            alter table M alter v set statistics 500 => pg_attribute where attstattarget = 500
            alter table M set unlogged => pg_class where oid = 'M'::regclass and relpersistence = 'u'
            alter table M add primary key (id), add foreign key (id) references M (id) => pg_constraint where conrelid = 'M'::regclass and contype = 'f'
            alter table M add twice int generated always as (id * 2) stored => M where twice = 4
            alter table M alter id set not null, alter id add generated always as identity => pg_attribute where attidentity = 'a'
            create index i on M (id); alter table M cluster on i => pg_index where indisclustered
            create statistics raw.s on id, v from M => pg_statistic_ext
            revoke update on M from current_user => pg_class where oid = 'M'::regclass and relacl::text not like '%=arw%'
            create trigger g before insert or delete on M for each row execute function raw.pass() => pg_trigger where tgname = 'g'
            create rule r as on update to M do instead nothing => pg_rewrite where rulename = 'r'
            create table raw.child () inherits (M); insert into raw.child values (7, 7) => raw.child
            create table raw.parent (id int); alter table M inherit raw.parent => raw.parent
            create function raw.f() returns setof M language sql as 'select * from M' => raw.f() where id = 2
            create table raw.holder (whole M) => pg_attribute where attname = 'whole' and atttypid = 'M'::regtype
            """)
    void aTableKeeps(String attach, String evidence) {
        model("m", TABLE, QUERY);
        succeeds("run");
        sql(PASSES + attach.replace("M", "analytics.m"));

        succeeds("run -Dvar.n=2");

        assertRows("select id from only analytics.m", "2");
        assertRows("select count(*) from " + evidence.replace("M", "analytics.m"), "1");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            create rule keep as on delete to M do instead nothing => -Dvar.n=2 => rule keep
            create table raw.child () inherits (M) => -Dvar.type=bigint => raw.child inherits
            alter table M alter id set not null => -Dvar.n=null::int => 'id' of analytics.m is NOT NULL
            create policy mine on M using (true) => -Dvar.kind=view => policy mine
            alter table M add primary key (id); create table raw.p (like M including all) partition by list (id); alter table raw.p attach partition M default; create table raw.n (id int references raw.p on delete cascade) => -Dvar.n=2 => foreign key
            """)
    void aTableRefusesByName(String attach, String change, String name) {
        model("m", "materialized=var('kind', 'table')", QUERY);
        succeeds("run");
        sql(attach.replace("M", "analytics.m"));

        assertThat(fails("run " + change)).contains(name);
        assertRows("select * from analytics.m", "1|1");
    }

    @Test
    void aViewKeepsItsOptionsTriggersAndDefaultsAlsoWhenItsColumnsChange() {
        model("v", "", QUERY);
        succeeds("run");
        sql(PASSES
                + "alter view analytics.v set (security_invoker = true); alter view analytics.v alter id set default 5;"
                + " create trigger g instead of insert on analytics.v for each row execute function raw.pass()");

        succeeds("run -Dvar.n=2");
        succeeds("run -Dvar.type=bigint");

        assertRows(
                "select reloptions, (select count(*) from pg_trigger where tgrelid = c.oid), (select count(*) from pg_attrdef where adrelid = c.oid)"
                        + " from pg_class c where oid = 'analytics.v'::regclass",
                "{security_invoker=true}|1|1");
    }

    @Test
    void aTableThatStaysInPlaceChangesItsColumnsUnderViews() {
        model("m", TABLE, QUERY + " <#if var('wide', true)>, 3 as extra</#if>");
        model("v", "", "select * from ${ref('m')}");
        succeeds("run");
        sql(
                "create materialized view raw.ids as select id from analytics.m; create view raw.dashboard as select v from analytics.m");

        succeeds("run -Dvar.type=bigint -Dvar.wide=false");

        assertRows("select pg_typeof(d.v)::text, v.* from raw.dashboard d, analytics.v v", "bigint|1|1");
        assertNoScratch();
    }

    @Test
    void aRevokedDefaultPrivilegeStaysRevoked() {
        sql("create schema analytics; alter default privileges in schema analytics grant select on tables to public");
        model("m", TABLE, QUERY);
        succeeds("run");
        sql("revoke select on analytics.m from public; grant select (id) on analytics.m to public");

        succeeds("run");

        assertRows(
                "select has_column_privilege('public', 'analytics.m', 'v', 'select'), has_column_privilege('public', 'analytics.m', 'id', 'select')",
                "false|true");
    }

    @Test
    void forcedRowSecurityDoublesNothing() {
        String role = "role_" + UUID.randomUUID().toString().replace("-", "");
        sql("create role " + role + " login password 'role-secret'; grant create on database "
                + project().rows("select current_database()").get(0) + " to " + role);
        String run = "run -Dwarehouse.user=" + role + " -Dwarehouse.password=role-secret";
        model("m", TABLE, QUERY);
        model("i", "materialized='incremental' unique_key='id'", QUERY);
        succeeds(run);
        Stream.of("m", "i")
                .forEach(table -> sql(("alter table %1$s enable row level security, force row level security;"
                                + " create policy few on %1$s using (id > 5) with check (true)")
                        .formatted("analytics." + table)));

        assertThat(fails(run)).contains("row security on analytics.i", "1 built");

        assertRows(
                "select count(*), bool_and(relforcerowsecurity) from analytics.m, analytics.i, pg_class where oid = 'analytics.m'::regclass",
                "1|true");
    }

    @Test
    void whatHooksAttachIsNotDoubled() {
        model(
                "m",
                TABLE + " post_hook=['alter table ${this} add primary key (id)', 'create index on ${this} (v)']",
                QUERY);
        model("p", TABLE + " post_hook='create policy mine on ${this} using (true)'", QUERY);

        IntStream.range(0, 3).forEach(run -> succeeds("run"));

        assertRows("select count(*), (select count(*) from pg_policies) from pg_indexes where tablename = 'm'", "2|1");
    }

    @Test
    void aTableThatStaysInPlaceGetsItsQuerysOrderOrIsRefused() {
        model("m", TABLE, "select 1 as a, 2 as b");
        succeeds("run");
        sql("alter table analytics.m alter a set statistics 500");
        model("m", TABLE, "select 1 as a, 2 as b, 3 as c");
        succeeds("run");
        sql("comment on column analytics.m.b is 'kept'; create view analytics.over as select b from analytics.m");
        model("m", TABLE, "select 1 as a, 4 as d, 3 as c, 2 as b");
        succeeds("run");
        assertRows(
                "select m.*, col_description('analytics.m'::regclass, attnum), o.b from analytics.m, analytics.over o, pg_attribute where attrelid = 'analytics.m'::regclass and attname = 'b'",
                "1|4|3|2|kept|2");
        model("m", TABLE, "select 2 as b, 1 as a");
        assertThat(fails("run")).contains("attached to 'a'", "keep the order a, d, c, b");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
        create trigger g before insert on M for each row execute function raw.pass() => the trigger g
        create table raw.archive () inherits (M) => the child table raw.archive
        """)
    void storedRowsAreNotInsertedAgainPastATriggerOrAnHeir(String attach, String name) {
        model("m", "materialized='incremental' unique_key='id'", QUERY);
        succeeds("run");
        sql(PASSES + attach.replace("M", "analytics.m"));
        assertThat(fails("run -Dvar.n=2 -Dvar.type=bigint")).contains(name, "widened v to bigint");
        sql("alter table analytics.m alter v type bigint");
        succeeds("run -Dvar.n=2 -Dvar.type=bigint");
        assertRows("select id from analytics.m", "1", "2");
    }
}
