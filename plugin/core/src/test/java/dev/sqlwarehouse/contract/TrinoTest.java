package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.ChildRun;
import dev.sqlwarehouse.testing.Server;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import dev.sqlwarehouse.testing.TrinoServer;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("trino")
class TrinoTest extends EngineContract {
    TrinoTest() {
        super(TestEngine.TRINO);
    }

    @AfterEach
    void dropCatalog() {
        sql("drop catalog " + project().rows("select current_catalog").get(0));
    }

    /**
     * Each point costs a run of some seconds, so only the writes that publish are failed here. A failure while rows are staged
     * takes the same way as on the other engines.
     */
    @Override
    public boolean isFaultPoint(String statement) {
        return statement.matches("(?is)(create|insert|merge|alter|drop) .*")
                && !statement.matches(
                        "(?s)(drop table if exists |(create table|insert into) \\S*__wh_).*|.*(run_lease|node_runs).*");
    }

    @Override
    public String commentOnM() {
        return "select comment from system.metadata.table_comments where catalog_name = current_catalog and table_name = 'm'";
    }

    /** A hook cannot share a transaction here, so what it did stays. */
    @Test
    @Override
    public void failedHookUndoesItsModel() {
        model("m", TABLE + " post_hook='select nonsense'", "select 2 as n");

        assertThat(fails("run")).contains("models/m.sql:1: a hook failed");
        assertRows("select n from analytics.m", "2");
    }

    @Test
    void grantsAreRefused() {
        model("g", "grants={'select': ['analyst']}", "select 1 as a");

        assertThat(fails("run")).contains("keeps no grants");
    }

    @Test
    void tablePropertiesHoldAcrossRebuildsAndRewrites() {
        String partitioned = " properties={'partitioning': ['day'], 'format': \"'ORC'\"}";
        model("t", TABLE + partitioned, "select date '2024-01-01' as day");
        model("i", "materialized='incremental'" + partitioned, "select date '2024-01-01' as day, 1 as v");
        succeeds("run");
        model("i", "materialized='incremental'" + partitioned, "select date '2024-01-01' as day, 1.5 as v");
        succeeds("run");

        for (String table : List.of("t", "i")) {
            assertThat(project().rows("show create table analytics." + table).get(0))
                    .contains("partitioning = ARRAY['day']", "format = 'ORC'");
        }
    }

    @Test
    void eachPublishIsOneStatement() {
        source("id int, v int", "(1, 1), (2, 1)");
        snapshot(CHECK_ALL + " hard_deletes='new_record'");
        model("m", "materialized='incremental' unique_key='id' incremental_strategy='delete+insert'", FROM_T);
        succeeds("build");
        source("id int, v int", "(1, 2), (3, 1)");

        succeeds("build");

        assertRows("select count(*) from analytics.\"s$snapshots\" where parent_id is not null", "1");
        assertRows("select count(*) from analytics.\"m$snapshots\" where parent_id is not null", "1");
    }

    @Test
    void ofRunsStartedTogetherOneWritesAtATime() {
        model(
                "m",
                "materialized='incremental'",
                "select 1 as n <#if is_incremental()> where false union all select max(n) + 1 from ${this} </#if>");

        Stream.generate(() -> CompletableFuture.runAsync(
                        () -> succeeds("run -Dwarehouse.lockTimeout=30m"), task -> new Thread(task).start()))
                .limit(3)
                .toList()
                .forEach(CompletableFuture::join);

        assertRows("select n from analytics.m", "1", "2", "3");
    }

    @Test
    void otherConnectorsAreRefusedBeforeAnyWrite() {
        model("m", "", "select 1 as a");

        assertThat(fails("run -Dwarehouse.url=" + TrinoServer.get().memory().url()))
                .contains("memory connector", "Iceberg");
        assertRows("select schema_name from memory.information_schema.schemata where schema_name like 'analytics%'");
        assertThat(fails("run -Dwarehouse.url=" + project().server().url().replace("?", "x?")))
                .contains("no catalog named");
        assertThat(fails("run -Dwarehouse.password=trino-secret"))
                .contains("TLS")
                .hasLineCount(1)
                .doesNotContain("trino-secret");
    }

    @Test
    void someoneElsesViewKeepsItsOwnerAndItsMode() {
        model("m", TABLE, "select 1 as a");
        succeeds("run");
        var ann = new TestProject(
                project().folder().resolve("ann"), new Server(project().server().url(), "ann", ""));
        ann.sql("""
            create view raw.narrow as select a from analytics.m;
            create view raw.wide as select * from analytics.m;
            create view raw.open security invoker as select * from analytics.m""");
        model("m", TABLE, "select 2 as a, 3 as b");

        assertThat(fails("run")).contains("the view raw.wide", "in place of its owner's");
        assertRows("select * from raw.wide", "1");

        ann.sql("drop view raw.wide");
        List<String> statements = new CopyOnWriteArrayList<>();
        project().beforeStatement(statements::add);
        succeeds("run");

        assertThat(statements).noneMatch(sql -> sql.matches("(?is)create .*view \\S*narrow.*"));
        assertRows("select * from raw.narrow", "2");
        assertRows("select * from raw.open", "2|3");
        assertThat(project().rows("show create view raw.open").get(0)).contains("SECURITY INVOKER");
    }

    @Test
    @Variant
    void aDbtViewHasItsSecurityAndASkippedTableIsNotOverwritten() {
        project().write("dbt_project.yml", "name: depot\nprofile: depot\n");
        sql("create schema analytics; create table analytics.kept as select 1 as n");
        project().write("models/kept.sql", "{{ config(materialized='table', on_table_exists='skip') }} select 2 as n");
        project().write("models/v.sql", "{{ config(view_security='invoker') }} select 1 as n");

        assertThat(fails("run"))
                .contains("models/kept.sql:1: on_table_exists='skip' is not supported", "1 built, 1 error");

        assertRows("select n from analytics.kept", "1");
        assertThat(project().rows("show create view analytics.v").get(0)).contains("SECURITY INVOKER");
        project().write("models/v.sql", "select 2 as n");
        succeeds("run -Dselect=v");
        assertThat(project().rows("show create view analytics.v").get(0)).contains("SECURITY INVOKER");
        project().write("models/v.sql", "{{ config(view_security='definer') }} select 2 as n");
        succeeds("run -Dselect=v");
        assertThat(project().rows("show create view analytics.v").get(0)).contains("SECURITY DEFINER");
    }

    @Test
    void leaseOfAKilledRunEndsWithItsTermAndItsScratchTablesGo() throws IOException {
        source("id int, v int", "(1, 1)");
        model("m", "materialized='incremental' unique_key='id'", FROM_T);
        succeeds("run");
        sql("update raw.t set v = 2");

        ChildRun.killedAt("(?s)merge into .*", project(), "run -Dwarehouse.leaseTerm=1h");

        assertRows("select v from analytics.m", "1");
        assertThat(project().relations("analytics")).anyMatch(name -> name.startsWith("__wh_"));
        assertThat(project().relations("analytics__state")).contains("run_lease");
        assertThat(fails("run -Dwarehouse.lockTimeout=0")).contains("is locked by");
        sql("update analytics__state.run_lease set expires_at = expires_at - interval '1' hour");

        succeeds("run -Dwarehouse.lockTimeout=0");
        assertRows("select v from analytics.m", "2");
        assertNoScratch();
    }

    @Test
    void aDeadRunsQueriesAreCancelledByTheRunThatTakesItsLease() {
        model("m", "", "select 1 as a");
        sql("""
            create schema analytics__state;
            create table analytics__state.run_lease as
            select cast('dead-%s' as varchar) as token, cast('a killed run' as varchar) as holder, current_timestamp(6) - interval '1' second as expires_at""".formatted(UUID.randomUUID()));
        String token =
                project().rows("select token from analytics__state.run_lease").get(0);
        project()
                .withSession(session -> session.withHandle(handle -> {
                    // A query whose rows nobody fetches stays running, at no cost.
                    try (Statement orphan = handle.getConnection().createStatement()) {
                        handle.getConnection().setClientInfo("ApplicationName", token);
                        orphan.execute("select * from table(sequence(1, 1000000000000))");

                        String running =
                                "select count(*) from system.runtime.queries where state <> 'FAILED' and source like '%"
                                        + token + "'";

                        assertRows(running, "1");
                        succeeds("run -Dwarehouse.lockTimeout=0");
                        assertRows(running, "0");
                        return handle;
                    } catch (SQLException failure) {
                        throw new IllegalStateException(failure);
                    }
                }));
    }

    @Test
    void aSlowRenewalFailsNoRunAndAnUnchangedTableListsNoViews() {
        model("m", TABLE, "select 4711 as a");
        succeeds("run");
        List<String> statements = new CopyOnWriteArrayList<>();
        // On a busy machine an ordinary renewal may outlast the term too, which then has to be longer.
        TestProject.Result result = runWithAStalledRenewal(6, statements);
        for (int seconds = 18; seconds < 200 && !result.succeeded(); seconds *= 3) {
            result = runWithAStalledRenewal(seconds, statements);
        }

        assertThat(result.succeeded()).as(result.output()).isTrue();
        assertThat(statements).noneMatch(sql -> sql.contains("information_schema.views"));
    }

    private TestProject.Result runWithAStalledRenewal(int term, List<String> statements) {
        var stalled = new CountDownLatch(1);
        var stalls = new AtomicBoolean(true);
        project().beforeStatement(statement -> {
            statements.add(statement);
            if (statement.contains("run_lease\" set ") && stalls.getAndSet(false)) {
                LockSupport.parkNanos(Duration.ofSeconds(term).toNanos());
                stalled.countDown();
            }
            while (statement.startsWith("select 'schema'") && stalled.getCount() > 0) {
                LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
            }
        });
        return project().attempt("run -Dwarehouse.leaseTerm=" + term + "s");
    }

    @Test
    void everyFiftiethRunCompactsTheStateAndWhatIsWrittenOften() {
        model("m", "materialized='incremental'", "select 1 as a");
        succeeds("run");
        IntStream.range(0, 8).forEach(unused -> sql("insert into analytics.m values (1)"));
        sql("update analytics__state.node_runs set run_number = 49");

        succeeds("run");

        assertRows("select max_by(operation, committed_at) from analytics__state.\"node_runs$snapshots\"", "replace");
        // Each worker may write a file of its own.
        assertRows("select count(*) <= 2 from analytics__state.\"node_runs$files\"", "true");
        assertRows("select count(*) <= 2, sum(record_count) from analytics.\"m$files\"", "true|10");
    }

    @Test
    void aRunOfAReleasedPluginAndANewOneExcludeEachOther() {
        model("m", TABLE, "select 4711 as a");
        model("other", "", "select 1 as a");
        // A released plugin waits while the table exists and its row has not expired.
        List<String> held = new ArrayList<>();
        project()
                .interleave(
                        "4711",
                        () -> held.addAll(project()
                                .rows("select expires_at > current_timestamp from analytics__state.run_lease")));
        succeeds("run -Dselect=m");
        assertThat(held).containsExactly("true");

        sql("""
            create table analytics__state.run_lease as select cast('warehouse-1' as varchar) as token,
                cast('a released run' as varchar) as holder, current_timestamp(6) + interval '1' hour as expires_at""");
        assertThat(fails("run -Dselect=other -Dwarehouse.lockTimeout=0")).contains("is locked by a released run");
    }
}
