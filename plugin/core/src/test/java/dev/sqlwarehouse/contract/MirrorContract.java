package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.Application;
import dev.sqlwarehouse.testing.TestEngine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A database pipe keeps a source's table equal to an application's. */
interface MirrorContract extends OnEngine {
    @Test
    @Tag("postgres")
    default void aMirrorFollowsTheLogWithExactValuesAndNewColumns() {
        var application = Application.onPostgres(project());
        application.sql("""
                create type state as enum ('new', 'it''s paid');
                create table orders (id bigint primary key, state state, amount numeric(20, 4), note text, seen timestamptz, bytes bytea, code uuid);
                insert into orders values (1, 'new', 1234567890123456.7891, e'a\\t"b"\\n\\\\N', '2024-01-01 08:00:00.123456+08', '\\x00ff', '00000000-0000-0000-0000-00000000000a'),
                    (2, null, null, '', null, '', null), (3, 'new', 3, null, null, null, null)""");
        application.mirror("method: log");
        assertThat(succeeds("ingest")).contains("first copy");

        application.sql(
                "update orders set state = 'it''s paid', id = 4 where id = 1; delete from orders where id = 3; update orders set note = note");
        assertThat(succeeds("ingest")).contains("by the log: 1 new, 0 changed, 2 deleted");
        application.assertMirrored("id, state, amount, note, code");
        assertRows(
                "select id from raw.t where seen = timestamp %s '2024-01-01 00:00:00.123456+00:00' and %s(bytes) = 2"
                        .formatted(
                                engine() == TestEngine.TRINO ? "" : "with time zone",
                                engine() == TestEngine.DUCKDB ? "octet_length" : "length"),
                "4");

        application.sql(
                "alter table orders add paid boolean default true, alter amount type numeric(24, 6); update orders set amount = 0.000001 where id = 2");
        succeeds("ingest");
        assertRows("select id, amount, paid from raw.t", "2|0.000001|true", "4|1234567890123456.789100|true");
    }

    @Test
    @Variant
    default void anyJdbcTableIsComparedAndWrittenOnlyWhereItDiffers() {
        var application = Application.onAnyJdbc(project());
        application.sql(
                "create table orders (shop varchar, id int, amount decimal(9, 2), day date, primary key (shop, id)); insert into orders values ('a', 1, 1, '2024-02-29'), ('A', 1, 2, null), ('b', 2, 3, null)");
        application.mirror("");
        succeeds("ingest");
        assertThat(succeeds("ingest")).contains("unchanged");

        application.sql(
                "update orders set amount = null where shop = 'A'; delete from orders where id = 2; insert into orders values ('c', 1, 4, null)");

        assertThat(succeeds("ingest")).contains("compared: 1 new, 1 changed, 1 deleted");
        application.assertMirrored("shop, id, amount, day");
        assertNoScratch();
    }

    @Test
    @Variant
    default void aCursorReadsLateCommitsAndAuditFindsAWriteThatDidNotSetIt() {
        var application = Application.onAnyJdbc(project());
        application.sql(
                "create table orders (id int primary key, v int, at_time timestamp); insert into orders values (1, 1, '2024-01-01 10:00'), (2, 1, '2024-01-01 12:00'), (3, 1, '2024-01-01 09:00')");
        application.mirror("method: cursor, cursor: at_time");
        succeeds("ingest");

        application.sql(
                "update orders set v = 2, at_time = '2024-01-01 11:51' where id = 1; delete from orders where id = 2");
        assertThat(succeeds("ingest")).contains("by its cursor: 0 new, 1 changed, 1 deleted");
        succeeds("audit");

        application.sql("update orders set v = 9 where id = 3");
        succeeds("ingest");
        assertThat(fails("audit")).contains("id=3", "a write did not set at_time");
        succeeds("ingest -DfullRefresh");
        application.assertMirrored("id, v");
    }

    @Test
    @Variant
    default void readersOfAMirrorAreCheckedBeforeItsFirstCopyAndGetItsChanges() {
        var application = Application.onAnyJdbc(project());
        application.sql(
                "create table orders (id int primary key, v int); insert into orders values (1, 1), (2, 1), (3, 5)");
        application.mirror("");
        model("m", DYNAMIC, "select v, count(*) as n from ${source('raw', 't')} group by v");
        model("wrong", "", "select absent from ${source('raw', 't')}");
        snapshot(CHECK_ALL + " hard_deletes='invalidate'");
        assertThat(fails("check")).contains("models/wrong.sql:1", "absent").doesNotContain("models/m.sql");
        assertThat(project().relations("raw")).isEmpty();
        project().delete("models/wrong.sql");
        succeeds("build -DasOf=2024-01-01");

        application.sql("update orders set v = 2 where id = 1; delete from orders where id = 2");

        assertThat(succeeds("build -DasOf=2024-01-02")).contains("incremental");
        assertRows("select * from analytics.m", "2|1", "5|1");
        assertRows("select id, v from analytics.s where dbt_valid_to is not null", "1|1", "2|1");
    }

    @Test
    @Variant
    default void aSandboxReadsTheMirrorAndLeavesItAlone() {
        var application = Application.onAnyJdbc(project());
        application.sql("create table orders (id int primary key); insert into orders values (1)");
        application.mirror("");
        model("m", TABLE, FROM_T);
        succeeds("build");
        application.sql("insert into orders values (2)");
        model("m", TABLE, "select id + 10 as id from ${source('raw', 't')}");

        succeeds("build" + IN_SANDBOX);

        assertRows("select id from pr.m", "11");
        assertRows("select id from raw.t", "1");
    }

    @Test
    @Variant
    default void keptRowsOutliveTheirDeletionAndANewColumn() {
        var application = Application.onAnyJdbc(project());
        application.sql("create table orders (id int primary key, v int); insert into orders values (1, 1), (2, 2)");
        application.mirror("deletes: ignore");
        succeeds("ingest");

        application.sql("delete from orders where id = 1; alter table orders add w int default 7");
        succeeds("ingest");
        succeeds("ingest -DfullRefresh");

        assertRows("select id, v, w from raw.t", "1|1|NULL", "2|2|7");
    }

    @Test
    @Variant
    default void freshnessAndLineageReadAMirrorLikeAnySource() {
        var application = Application.onAnyJdbc(project());
        application.sql(
                "create table orders (id int primary key, v int, seen timestamp); insert into orders values (1, 1, '2024-01-01 00:00')");
        application.mirror("");
        project()
                .write(
                        "models/sources.yml",
                        "sources: [{name: raw, tables: [{name: t, loaded_at_field: seen, freshness: {error_after: {count: 1, period: hour}}}]}]");
        model("reader", "", "select v from ${source('raw', 't')}");
        model("other", "", "select id from ${source('raw', 't')}");
        succeeds("build");

        assertThat(fails("freshness -DasOf=2024-01-02")).contains("raw.t is stale");
        application.sql("update orders set seen = '2024-01-01 23:30'");
        succeeds("ingest");
        assertThat(succeeds("freshness -DasOf=2024-01-02")).contains("1 test passed");
        assertThat(succeeds("ls -Dselect=column:raw.t.v+")).contains("reader").doesNotContain("other");
    }
}
