package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.GoalException;
import dev.sqlwarehouse.api.Level;
import dev.sqlwarehouse.api.Listener;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.api.Warehouse;
import dev.sqlwarehouse.testing.Server;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Starts several runs at once while a source changes, and on PostgreSQL kills some. No other run may fail, and every table must come
 * out as after runs in some order. {@code -Dtest.seeds} makes a long run.
 */
class ConcurrentRunsTest {
    private static final int RUNS_AT_ONCE = 3;
    private static final int RUNS_EACH = 4;
    private static final List<String> SELECTIONS = List.of(
            "",
            "",
            "log",
            "merged+",
            "+totals",
            "copy",
            "top",
            "history",
            "changes_seen",
            "files+",
            "plain+",
            "positive");

    private TestProject project;
    private final AtomicInteger lastId = new AtomicInteger();

    static LongStream seeds() {
        return LongStream.range(0, Integer.getInteger("test.seeds", 2))
                .map(index -> Long.getLong("test.firstSeed", 0) + index);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @Tag("postgres")
    void onPostgres(long seed, @TempDir Path folder) {
        play(seed, folder, TestEngine.POSTGRES);
        assertThat(project.rows("select deadlocks from pg_stat_database where datname = current_database()"))
                .containsExactly("0");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @Tag("slow")
    void onDuckDb(long seed, @TempDir Path folder) {
        play(seed, folder, TestEngine.DUCKDB);
    }

    private void play(long seed, Path folder, TestEngine engine) {
        project = new TestProject(folder, engine);
        writeProject();
        project.keepingOpen(() -> IntStream.range(0, RUNS_AT_ONCE)
                .mapToObj(thread -> CompletableFuture.runAsync(
                        () -> runSeveral(new SplittableRandom(seed * RUNS_AT_ONCE + thread), engine),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join));

        project.succeeds("build -Dwarehouse.lockTimeout=10m");
        assertSameRows("select id from analytics.log", "select id from raw.t");
        assertSameRows("select id, v from analytics.merged", "select id, v from raw.t");
        assertSameRows("select id, v from analytics.over_plain", "select id, v from raw.t");
        assertSameRows("select * from analytics.totals", "select v, count(*) from raw.t where v > 0 group by v");
        assertSameRows("select * from analytics.top", "select max(v), count(*) from raw.t where v > 0");
        assertSameRows("select id, v from analytics.history where dbt_valid_to is null", "select id, v from raw.t");
        assertSameRows(
                "select id, v, sum(sign) from analytics.changes_seen group by id, v having sum(sign) <> 0",
                "select id, v, 1 from raw.t");
        assertSameRows("select id from analytics.landed", "select id from raw.t");
        project.succeeds("audit -Dselect=history");
        assertThat(
                        project.rows(
                                "select run_number from analytics__state.node_runs group by run_number, node_id having count(*) > 1"))
                .isEmpty();
        assertThat(Stream.of("analytics", "analytics__state", "raw")
                        .flatMap(schema -> project.relations(schema).stream()))
                .noneMatch(name -> name.startsWith("__wh_"));
    }

    private void writeProject() {
        project.sql("create schema raw; create table raw.t (id int, v int)");
        project.write("models/all.yml", """
            sources:
              - {name: raw, tables: [{name: t}, {name: u, change_tracking: append_only, columns: [{name: id, data_type: integer}]}]}
            streams: [{name: changes, source: raw.t, show_initial_rows: true}]
            pipes: [{name: files, into: raw.u, files: {path: "landing/*.csv"}}]
            models:
              - {name: plain, columns: [{name: id, data_tests: [{unique: {config: {store_failures_as: view}}}]}]}
              - {name: log, columns: [{name: id, data_tests: [{unique: {config: {store_failures: true}}}]}]}
            on-run-start: ["create or replace view raw.started as select 1 as n"]""");
        String t = "${source('raw', 't')}";
        Map.of(
                        "log",
                                "<@config materialized='incremental'/> select id from " + t
                                        + " <#if is_incremental()> where id not in (select id from ${this}) </#if>",
                        "merged",
                                "<@config materialized='incremental' unique_key='id' indexes=[{'columns': ['id']}]/> select id, v from "
                                        + t,
                        "plain",
                                "<@config materialized='table' grants={'select': ['public']}/> select id, v from ${ref('merged')}",
                        "over_plain", "select id, v from ${ref('plain')}",
                        "copy", "<@config materialized='dynamic'/> select id, v from " + t,
                        "positive", "select * from ${ref('copy')} where v > 0",
                        "totals",
                                "<@config materialized='dynamic'/> select v, count(*) as n from ${ref('positive')} group by v",
                        "top",
                                "<@config materialized='dynamic'/> select max(v) as v, coalesce(sum(n), 0) as n from ${ref('totals')}",
                        "changes_seen",
                                "<@config materialized='incremental'/> select id, v, case __change_type when 'INSERT' then 1 else -1 end as sign from ${stream('changes')}",
                        "landed", "<@config materialized='dynamic'/> select id from ${source('raw', 'u')}")
                .forEach((name, text) -> project.write("models/" + name + ".sql", text));
        project.write(
                "snapshots/history.sql",
                "<@config unique_key='id' strategy='check' check_cols='all'/> select * from " + t);
    }

    private void runSeveral(SplittableRandom random, TestEngine engine) {
        for (int run = 0; run < RUNS_EACH; run++) {
            change(random);
            boolean dies = engine == TestEngine.POSTGRES && random.nextInt(3) == 0;
            var process = new Killable(project.server(), dies ? 10 + random.nextInt(250) : Integer.MAX_VALUE);
            Warehouse.Builder warehouse =
                    dies ? project.warehouse().set(Setting.URL, "").dataSource(process) : project.warehouse();
            String selection = SELECTIONS.get(random.nextInt(SELECTIONS.size()));
            try {
                warehouse
                        .set(Setting.LOCK_TIMEOUT, "10m")
                        .build()
                        .job(Goal.BUILD)
                        .select(selection)
                        .listener(process)
                        .run();
            } catch (GoalException failure) {
                assertThat(process.isDead())
                        .as("%s%n%s", failure.getMessage(), failure.result().failures())
                        .isTrue();
            }
        }
    }

    private synchronized void change(SplittableRandom random) {
        int id = lastId.incrementAndGet();
        project.sql("insert into raw.t values (%s, %s); update raw.t set v = %s where id = %s"
                .formatted(id, random.nextInt(4), random.nextInt(4), 1 + random.nextInt(id)));
        project.write("./" + id + ".csv", "id\n" + id + "\n");
        project.write("./landing/.keep", "");
        assertThat(project.file("./" + id + ".csv")
                        .toFile()
                        .renameTo(project.file("./landing/" + id + ".csv").toFile()))
                .isTrue();
    }

    private void assertSameRows(String actual, String expected) {
        assertThat(project.rows(actual)).as(actual).containsExactlyInAnyOrderElementsOf(project.rows(expected));
    }

    /** To the server a killed process is one whose sockets all close at once, and that opens no more. */
    private static final class Killable extends PGSimpleDataSource implements Listener {
        private static final long serialVersionUID = 1L;
        private final transient List<Connection> opened = new CopyOnWriteArrayList<>();
        private final AtomicInteger statementsLeft;

        Killable(Server server, int statements) {
            if (statements < Integer.MAX_VALUE) {
                setUrl(server.url());
                setUser(server.user());
                setPassword(server.password());
            }
            statementsLeft = new AtomicInteger(statements);
        }

        boolean isDead() {
            return statementsLeft.get() <= 0;
        }

        @Override
        public synchronized Connection getConnection() throws SQLException {
            if (isDead()) {
                throw new SQLException("killed");
            }
            opened.add(super.getConnection());
            return opened.get(opened.size() - 1);
        }

        @Override
        public Level threshold() {
            return Level.DEBUG;
        }

        @Override
        public synchronized void message(Level level, String text) {
            if (statementsLeft.decrementAndGet() == 0) {
                for (Connection connection : opened) {
                    assertThatCode(() -> connection.abort(Runnable::run)).doesNotThrowAnyException();
                }
            }
        }
    }
}
