package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.Application;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Writers insert, update, delete, change keys, truncate and commit late, and runs are killed at one statement after another.
 * The mirror must always hold the rows of one instant, and its readers must agree with it.
 */
class MirrorPropertyTest {
    private static final String COLUMNS = "id, v, note";
    private static final String TOTALS = "select v % 3 as g, count(*) as n, sum(v) as total from ";
    private static final String GROUPED = " group by v % 3";

    @ParameterizedTest
    @Tag("postgres")
    @CsvSource({"DUCKDB, compare", "DUCKDB, cursor", "DUCKDB, log", "POSTGRES, log"})
    void fromPostgres(TestEngine engine, String method, @TempDir Path folder) throws SQLException {
        simulate(
                Application.onPostgres(new TestProject(folder, engine)),
                method,
                new Random(engine.name().hashCode() + method.hashCode()));
    }

    @ParameterizedTest
    @Tag("mariadb")
    @ValueSource(strings = {"compare", "cursor"})
    void fromMariaDb(String method, @TempDir Path folder) throws SQLException {
        simulate(
                Application.onMariaDb(new TestProject(folder, TestEngine.DUCKDB)),
                method,
                new Random(method.hashCode()));
    }

    private static void simulate(Application application, String method, Random random) throws SQLException {
        TestProject project = application.project();
        application.sql("create table orders (id int primary key, v int, note text, version bigint)");
        project.write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}]}]");
        project.write(
                "models/m.sql", "<@config materialized='dynamic'/> " + TOTALS + "${source('raw', 't')}" + GROUPED);
        application.mirror("method: " + method + (method.equals("cursor") ? ", cursor: version, lookback: 30" : ""));
        try (var writers = new Writers(application, random)) {
            writers.write();
            project.succeeds("build -Dwarehouse.largeInput=1");
            int partial = 0;
            int kills = 0;
            for (boolean died = true; died; kills++) {
                List<String> before = project.rows("select " + COLUMNS + " from raw.t");
                writers.write();
                var left = new AtomicInteger(kills);
                died = new PipeProject(project).diesAt("ingest", statement -> left.getAndDecrement() == 0);
                assertThat(Set.copyOf(project.rows("select " + COLUMNS + " from raw.t")))
                        .as("killed at statement " + kills)
                        .isIn(Set.copyOf(before), Set.copyOf(application.rows("select " + COLUMNS + " from orders")));
                if (random.nextBoolean() || !died) {
                    writers.write();
                    String output = project.succeeds("build -Dwarehouse.largeInput=1");
                    partial += output.matches("(?s).*(by the log|by its cursor|compared):.*")
                                    && output.contains("compared") == method.equals("compare")
                            ? 1
                            : 0;
                    application.assertMirrored(COLUMNS);
                    assertThat(project.rows("select * from analytics.m"))
                            .as(output)
                            .containsExactlyInAnyOrderElementsOf(project.rows(TOTALS + "raw.t" + GROUPED));
                }
            }
            assertThat(kills).isGreaterThan(15);
            assertThat(partial).as("runs that used the method").isGreaterThan(kills / 5);
        }
    }

    /** One writer commits at once. The other has keys of its own, and commits only after a run has seen later writes. */
    private static final class Writers implements AutoCloseable {
        private final Application application;
        private final Random random;
        private final java.sql.Connection late;
        private int version;
        private int nextKey;
        private int rounds;

        Writers(Application application, Random random) throws SQLException {
            this.application = application;
            this.random = random;
            this.late = application.server().connect();
            late.setAutoCommit(false);
            late.setTransactionIsolation(java.sql.Connection.TRANSACTION_READ_COMMITTED);
        }

        void write() throws SQLException {
            late.commit();
            if (random.nextInt(12) == 0) {
                application.sql("truncate table orders");
            }
            // A new slot waits for open transactions, so the first run has none.
            if (rounds++ > 0) {
                try (java.sql.Statement statement = late.createStatement()) {
                    statement.execute("insert into orders values (%d, 1, 'late', %d)".formatted(-rounds, ++version));
                    statement.execute(
                            "update orders set v = v + 1, version = %d where id = %d".formatted(++version, 1 - rounds));
                }
            }
            application.sql(Stream.generate(this::statement).limit(6).collect(joining("; ")));
        }

        private String statement() {
            int key = Math.max(1, nextKey - random.nextInt(12));
            version++;
            return switch (random.nextInt(7)) {
                case 0 -> "delete from orders where id = " + key;
                case 1 -> "update orders set id = %d, version = %d where id = %d".formatted(++nextKey, version, key);
                case 2 ->
                    "update orders set v = %s, version = %d where id = %d"
                            .formatted(random.nextBoolean() ? "null" : "v + 1", version, key);
                case 3 ->
                    "update orders set note = concat(note, 'é'), version = %d where id = %d".formatted(version, key);
                default ->
                    "insert into orders values (%d, %d, '%s', %d)"
                            .formatted(++nextKey, random.nextInt(9), random.nextBoolean() ? "" : "it''s", version);
            };
        }

        @Override
        public void close() throws SQLException {
            late.close();
        }
    }
}
