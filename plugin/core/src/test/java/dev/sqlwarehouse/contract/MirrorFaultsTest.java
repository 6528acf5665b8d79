package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.Application;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.PostgresServer;
import dev.sqlwarehouse.testing.TestEngine;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is wrong with an application's database is named with its fix, and leaves the copy as it was. */
@Tag("postgres")
class MirrorFaultsTest extends ProjectTest {
    private Application application;

    MirrorFaultsTest() {
        super(TestEngine.DUCKDB);
    }

    @BeforeEach
    void startApplication() {
        application = Application.onPostgres(project());
        application.sql("create table orders (id int primary key, v int); insert into orders values (1, 1), (2, 1)");
    }

    private void copiedBy(String method) {
        application.mirror("method: " + method);
        succeeds("ingest");
        application.sql("update orders set v = 2");
    }

    private void assertRefused(String... words) {
        assertThat(fails("ingest"))
                .contains("pipes/p.yml:2")
                .contains(words)
                .doesNotContain("test-password", "pw-reader");
        assertRows("select id, v from raw.t", "1|1", "2|1");
    }

    private String slots(String columns) {
        return String.join(
                ",",
                application.rows(
                        "select " + columns + " from pg_replication_slots where database = current_database()"));
    }

    @Test
    void aTableNeedsAKeyThatIsUniqueAndNeverNull() {
        copiedBy("compare");
        application.sql("alter table orders drop constraint orders_pkey, alter id drop not null");
        assertRefused("has no primary key", "key: [id]");
        application.mirror("key: [v]");
        assertRefused("v=2", "name a key that is unique");
        application.mirror("key: [idd]");
        assertRefused("did you mean 'id'?");
        application.mirror("key: [id], method: log");
        assertRefused("create unique index on orders (id)");
        application.mirror("key: [id]");
        application.sql("insert into orders values (null, 1)");
        assertRefused("NULL in its key's column id");
    }

    @Test
    void eachMissingPrivilegeComesWithTheSqlThatGivesIt() {
        copiedBy("compare");
        String reader = application.newLogin();
        application.mirrorAs(reader, "pw-" + reader + "x", "");
        assertRefused("password authentication failed");
        application.mirrorAs(reader, "pw-" + reader, "method: log");
        for (String fix : List.of(
                "alter role \"" + reader + "\" replication",
                "drop publication if exists",
                "grant select on public.orders")) {
            String output = fails("ingest");
            assertThat(output).contains(fix);
            application.sql(output.substring(output.indexOf(fix)).split("; (under|or) |\n", -1)[0]);
        }

        succeeds("ingest");
        application.sql("delete from orders where id = 1");

        assertThat(succeeds("ingest")).contains("by the log");
        application.assertMirrored("id, v");
    }

    @Test
    void rowsThatAPolicyHidesAreNotTakenForDeleted() {
        copiedBy("compare");
        String reader = application.newLogin();
        application.sql("grant select on orders to " + reader + "; alter table orders enable row level security");
        application.mirrorAs(reader, "pw-" + reader, "");

        assertRefused("bypassrls");
    }

    @Test
    void aServerWithoutALogicalLogSaysHowToGetOne() {
        var plain = new Application(project(), PostgresServer.ofItsOwn().newDatabase());
        plain.sql("create table orders (id int primary key)");
        plain.mirror("method: log");

        assertThat(fails("ingest")).contains("alter system set wal_level = logical");
    }

    @Test
    void aPublicationNeverMakesTheApplicationsUpdatesFail() {
        copiedBy("compare");
        application.sql("alter table orders replica identity nothing");
        application.mirror("method: log");

        assertRefused("replica identity full");

        application.sql("update orders set v = 3");
        assertThat(slots("count(*)")).isEqualTo("0");
    }

    @Test
    void aDroppedColumnGoesOnlyWhenAsked() {
        copiedBy("log");
        application.sql("alter table orders drop v");
        assertRefused("no longer has the column v", "-DfullRefresh");

        succeeds("ingest -DfullRefresh");

        assertThat(project().columns("raw.t")).containsExactly("id integer");
    }

    @Test
    void aColumnThatTakesAnothersNameIsCopiedAnew() {
        application.sql("alter table orders add v_new int default 9");
        new PipeProject(project()).table("id integer", "v integer");
        copiedBy("log");
        succeeds("ingest");

        application.sql("alter table orders rename v to v_old; alter table orders rename v_new to v");
        succeeds("ingest");

        assertRows("select v from raw.t", "9", "9");
    }

    @Test
    void aLostConnectionLosesNothing() {
        copiedBy("log");
        project()
                .interleave(
                        "look up",
                        () -> application.sql(
                                "select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()"));

        assertRefused("was lost", "the copy is as it was");

        assertThat(succeeds("ingest")).contains("by the log: 0 new, 2 changed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select pg_drop_replication_slot(slot_name) from pg_replication_slots where database = current_database()",
                "select pg_replication_slot_advance(slot_name, pg_current_wal_lsn()) from pg_replication_slots where database = current_database()",
                "do $$ declare p text := (select pubname from pg_publication); begin execute 'alter publication ' || p || ' drop table orders'; end $$; delete from orders where id = 1",
                "alter table orders alter v type int using v + 1",
                "create table other (id int primary key, v int); insert into other values (7, 7), (8, 8); drop table orders; alter table other rename to orders",
                "truncate orders; insert into orders values (7, 7)"
            })
    void whatTheLogCannotTellIsCompared(String event) {
        copiedBy("log");
        application.sql("set synchronous_commit = on; insert into orders values (3, 3)");
        application.sql(event);

        assertThat(succeeds("ingest")).contains("compared");
        application.assertMirrored("id, v");

        application.sql("update orders set v = 9");
        assertThat(succeeds("ingest")).contains("by the log");
        application.assertMirrored("id, v");
    }

    @Test
    void rowsThatMoveBetweenPartitionsAreFollowed() {
        application.sql("""
                drop table orders; create table orders (id int primary key, v int) partition by range (id);
                create table low partition of orders for values from (0) to (10); create table high partition of orders for values from (10) to (20);
                insert into orders values (1, 1), (2, 1)""");
        copiedBy("log");
        application.sql("update orders set id = 11 where id = 1");
        assertThat(succeeds("ingest")).contains("by the log");
        application.assertMirrored("id, v");

        application.sql(
                "alter table orders detach partition low; update low set v = 7; alter table orders attach partition low for values from (0) to (10)");
        succeeds("ingest");
        application.assertMirrored("id, v");

        application.sql("alter table orders detach partition low");
        succeeds("ingest");
        application.assertMirrored("id, v");
    }

    @Test
    void aSlotAdvancesWhileItsTableIsIdleAndGoesWithItsPipe() {
        copiedBy("log");
        succeeds("ingest");
        application.sql("create table other as select generate_series(1, 1000)");
        String written = application.rows("select pg_current_wal_insert_lsn()").get(0);

        assertThat(succeeds("ingest")).contains("unchanged");

        assertThat(slots("confirmed_flush_lsn >= '" + written + "'")).isEqualTo("t");
        assertThat(succeeds("debug")).contains("holds back");
        succeeds("prune -Ddrop");
        assertThat(slots("count(*)")).isEqualTo("1");
        application.mirror("method: compare");
        assertThat(succeeds("prune")).contains("slot");
        assertThat(slots("count(*)")).isEqualTo("1");
        succeeds("prune -Ddrop");
        assertThat(slots("count(*)")).isEqualTo("0");
        assertThat(application.rows("select pubname from pg_publication")).isEmpty();
    }

    @Test
    @Tag("mariadb")
    void mariaDbNamesItsMissingPrivilege() {
        var maria = Application.onMariaDb(project());
        String reader = maria.newLogin();
        maria.sql("create table orders (id int primary key); grant insert on orders to " + reader + "@'127.0.0.1'");
        maria.mirrorAs(reader, "pw-" + reader, "");

        assertThat(fails("ingest"))
                .contains("grant select on orders to " + reader)
                .doesNotContain("pw-");
    }
}
