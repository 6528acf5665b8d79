package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** After any fault, readers see the old rows or the new, and the next run needs no help. */
interface FaultContract extends OnEngine {
    String OLD_THEN_NEW = "select sum(v), count(*) from analytics.m";

    /** The statements to fail in turn. */
    default boolean isFaultPoint(String statement) {
        return !statement.equals(Session.COMMITTED);
    }

    /** Fails the first statement of a run, then the second of the next, and so on until a run gets through. */
    default void failEveryStatement(
            String goal, String state, IntFunction<String> change, IntFunction<String> expected) {
        new FaultSweep(project(), goal, state, change, expected).run(this::isFaultPoint);
        assertNoScratch();
    }

    default void failEveryStatementOf(String config, String query) {
        source("id int, v int", "(1, 0), (2, 0)");
        model("m", config, query);
        failEveryStatement(
                "run",
                OLD_THEN_NEW,
                generation -> "update raw.t set v = " + generation,
                generation -> generation * 2 + "|2");
    }

    @Test
    @Variant
    default void faultsInATableRebuildUnderAView() {
        source("id int, v int", "(1, 0), (2, 0)");
        model("m", "materialized='table'", FROM_T);
        succeeds("run");
        sql("create view raw.dashboard as select * from analytics.m");
        failEveryStatement(
                "run",
                "select sum(v) from raw.dashboard",
                generation -> "update raw.t set v = " + generation,
                generation -> "" + generation * 2);
    }

    @Test
    @Variant
    default void faultsInAMerge() {
        failEveryStatementOf("materialized='incremental' unique_key='id'", FROM_T);
    }

    @Test
    @Variant
    default void faultsInAnAppend() {
        source("v int", "(0)");
        model("m", "materialized='incremental'", FROM_T);
        failEveryStatement(
                "run",
                "select max(v), count(*) from analytics.m",
                generation -> "update raw.t set v = " + generation,
                generation -> generation + "|" + generation);
    }

    /** Each day is published by itself, so the first may be new while the second is still old, but neither may be half done. */
    @Test
    @Variant
    @Tag("slow")
    default void faultsInAMicrobatch() {
        source(
                "v int, seen date",
                "(0, date '2024-01-01'), (0, date '2024-01-01'), (0, date '2024-01-02'), (0, date '2024-01-02')");
        project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t, event_time: seen}]}]");
        model(
                "m",
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='day' begin='2024-01-01'",
                FROM_T);
        failEveryStatement(
                "run -DasOf=2024-01-02T12:00",
                "select min(v), count(*), sum(n) from (select seen, v, count(*) as n from analytics.m group by 1, 2) as days",
                generation -> "update raw.t set v = " + generation,
                generation -> generation + "|2|4");
    }

    @Test
    @Variant
    @Tag("slow")
    default void faultsInADeleteInsert() {
        failEveryStatementOf("materialized='incremental' unique_key='id' incremental_strategy='delete+insert'", FROM_T);
    }

    @Test
    @Variant
    @Tag("slow")
    default void faultsInARewriteForAWiderType() {
        model("m", "materialized='incremental' unique_key='id'", FROM_T);
        failEveryStatement(
                "run",
                "select cast(sum(v) as int), count(*) from analytics.m",
                generation ->
                        "drop table if exists raw.t; create table raw.t as select 1 as id, cast(%d as decimal(%d, 0)) as v"
                                .formatted(generation, generation + 3),
                generation -> generation + "|1");
    }

    @Test
    @Tag("slow")
    default void faultsInADynamicRefresh() {
        failEveryStatementOf("materialized='dynamic'", FROM_T);
    }

    @Test
    @Tag("slow")
    default void faultsInAStreamsConsumer() {
        project().write("models/streams.yml", "streams: [{name: changes, source: raw.t, show_initial_rows: true}]");
        source("v int", "(0)");
        model("m", "materialized='incremental'", "select v from ${stream('changes')} where __change_type = 'INSERT'");
        failEveryStatement(
                "run",
                "select max(v), count(*) from analytics.m",
                generation -> "update raw.t set v = " + generation,
                generation -> generation + "|" + generation);
    }

    @Test
    @Variant
    @Tag("slow")
    default void faultsInASeed() {
        failEveryStatement(
                "seed",
                OLD_THEN_NEW,
                generation -> {
                    project().write("seeds/m.csv", "v\n" + generation + "\n0\n");
                    return "select 1";
                },
                generation -> generation + "|2");
    }

    @Test
    @Variant
    @Tag("slow")
    default void faultsInASnapshot() {
        source("id int, v int", "(1, 0), (2, 0)");
        snapshot("unique_key='id' strategy='check' check_cols='all'");
        failEveryStatement(
                "snapshot",
                "select count(*), count(dbt_valid_to), max(v) from analytics.s",
                generation -> "update raw.t set v = " + generation,
                generation -> generation * 2 + "|" + (generation - 1) * 2 + "|" + generation);
    }

    @Test
    default void failedCatalogQueryIsNeverTakenForAnAbsentTable() {
        model("m", "materialized='incremental'", "select 1 as v");
        succeeds("run");
        succeeds("run");
        project().beforeStatement(statement -> {
            if (statement.matches("(?s).*(duckdb_tables|pg_namespace|information_schema.schemata).*")) {
                throw new DatabaseException(
                        new DatabaseException.Diagnosis(DatabaseException.Kind.REJECTED, "catalog is down", 0),
                        statement);
            }
        });

        assertThat(fails("run")).contains("catalog is down");
        assertRows(OLD_THEN_NEW, "2|2");
    }

    @Test
    default void secondRunWaitsThenFailsNamingTheHolder() {
        model("m", "materialized='incremental'", "select 4711 as v");
        var second = new AtomicReference<TestProject.Result>();
        project().beforeStatement(statement -> {
            if (statement.contains("4711") && second.get() == null) {
                second.set(project().attempt("run -Dwarehouse.lockTimeout=1s"));
            }
        });

        succeeds("run");

        assertThat(second.get().succeeded()).isFalse();
        assertThat(second.get().output())
                .contains(
                        "is locked by warehouse:run of shop",
                        "PID " + ProcessHandle.current().pid());
        assertRows(OLD_THEN_NEW, "4711|1");
    }

    String RUNAWAY =
            "select count(*) as n from ${sql.series(1, 1000000)} as a, ${sql.series(1, 1000000)} as b where a.n + b.n < a.n * b.n";

    @Test
    default void queryTimeoutCancelsARunawayModel() {
        model("m", "materialized='table'", RUNAWAY);

        String output = "";
        // On a busy machine another statement may meet the limit first, which then has to be longer.
        for (int seconds = engine() == TestEngine.TRINO ? 15 : 2;
                seconds < 250 && !output.contains("models/m.sql");
                seconds *= 2) {
            output = fails("run -Dwarehouse.queryTimeout=" + seconds + "s");
        }
        assertThat(output).contains("models/m.sql", "warehouse.queryTimeout");
        assertThat(project().relations("analytics")).isEmpty();
    }

    @Test
    default void failFastCancelsWhatIsRunning() {
        model("endless", "materialized='table'", RUNAWAY);
        model("first", "materialized='table'", "select 1 as n");
        model("broken", "materialized='table'", "select nonsense from ${ref('first')}");

        assertThat(fails("run -DfailFast")).contains("models/endless.sql: cancelled");
        assertThat(project().relations("analytics")).containsExactly("first");
    }
}
