package dev.sqlwarehouse.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.sun.net.httpserver.HttpServer;
import dev.sqlwarehouse.testing.PostgresServer;
import dev.sqlwarehouse.testing.Server;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchTest {
    private final List<String> alerts = new CopyOnWriteArrayList<>();
    private HttpServer listener;
    private String alertFlag;

    @TempDir
    private Path folder;

    @BeforeEach
    void listen() throws IOException {
        listener = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        listener.createContext("/", exchange -> {
            alerts.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        listener.start();
        alertFlag = " -Dwarehouse.alertUrl=http://127.0.0.1:"
                + listener.getAddress().getPort() + "/hook";
    }

    @AfterEach
    void stopListening() {
        listener.stop(0);
    }

    private TestProject watched(Server database) {
        var project = new TestProject(folder, database);
        project.write("models/all.yml", """
                sources: [{name: raw, tables: [{name: t, change_tracking: append_only, columns: [{name: id, data_type: integer}]}]}]
                pipes: [{name: files, into: raw.t, files: {path: "landing/*.csv"}, refresh_interval: 1ms}]
                models: [{name: m, columns: [{name: id, data_tests: [{accepted_range: {max_value: 9}}]}]}]
                """);
        project.write(
                "models/m.sql",
                "<@config materialized='dynamic' refresh_interval='1ms'/> select id, count(*) as n from ${source('raw', 't')} group by id");
        project.write("models/below.sql", "<@config materialized='dynamic'/> select sum(n) as n from ${ref('m')}");

        project.write("./landing/0.csv", "id\n1\n");
        return project;
    }

    private static final String YEARLY =
            "<@config materialized='incremental' refresh_interval='0 0 29 2 *'/> select 4711 as n";

    @Test
    void aSlowNodeHoldsUpNoOtherAndARestartDoesNotRepeatIt() {
        TestProject project = watched(TestEngine.DUCKDB.newDatabase(folder));
        project.write("models/yearly.sql", YEARLY);
        var refreshes = new CountDownLatch(2);
        project.onMessage(message -> {
            if (message.contains(" below ")) {
                refreshes.countDown();
            }
        });
        project.interleave("4711", () -> assertThatCode(refreshes::await).doesNotThrowAnyException());

        project.succeeds("watch -Dcycles=4");
        project.closeBetweenGoals();
        assertThat(project.succeeds("watch -Dcycles=1")).doesNotContain("yearly");

        assertThat(project.rows("select n from analytics.yearly")).containsExactly("4711");
    }

    /** Calls the action as each cycle surveys the warehouse. */
    private static void onCycle(TestProject project, IntConsumer action) {
        var cycle = new AtomicInteger();
        project.beforeStatement(statement -> {
            if (statement.matches("(?s)select (kind, schema_name|n.nspname.*string_to_array).*")
                    && !Thread.currentThread().getName().startsWith("warehouse-")) {
                action.accept(cycle.incrementAndGet());
            }
        });
    }

    @Test
    void writesAViewsExportAgainWhenItsInputsMove() {
        TestProject project = watched(TestEngine.DUCKDB.newDatabase(folder));
        project.write("models/v.sql", "<@config export={'path': 'v.csv'}/> select * from ${ref('below')}");
        project.succeeds("build");
        project.write("./landing/1.csv", "id\n2\n");

        project.succeeds("watch -Dcycles=1");

        assertThat(project.read("./v.csv").lines()).containsExactly("n", "2");
    }

    @Test
    void refreshesWhatIsDueAndAlertsOnceOnFailureAndOnceOnRecovery() {
        TestProject project = watched(TestEngine.DUCKDB.newDatabase(folder));
        onCycle(project, cycle -> {
            if (cycle == 2) {
                project.write("./landing/1.csv", "id\n2\n10\n");
            } else if (cycle == 7) {
                project.write("models/m.sql", project.read("models/m.sql") + " having id < 10");
            }
        });

        assertThat(project.succeeds("watch -Dcycles=8" + alertFlag)).contains("keeps its previous rows");

        assertThat(project.rows("select n from analytics.below")).containsExactly("2");
        assertThat(alerts).hasSize(2);
        assertThat(alerts.get(0)).contains("\"event\":\"failed\"", "accepted_range_m_id");
        assertThat(alerts.get(1)).contains("\"event\":\"recovered\"");
    }

    @Test
    void tellsOfTheRecoveryFromAnotherGoalsFailure() {
        TestProject project = watched(TestEngine.DUCKDB.newDatabase(folder));
        project.write("./landing/1.csv", "id\n2\n10\n");
        project.fails("build" + alertFlag);
        project.write("models/m.sql", project.read("models/m.sql") + " having id < 10");

        project.succeeds("watch -Dcycles=2" + alertFlag);

        assertThat(alerts).hasSize(2);
        assertThat(alerts.get(0)).contains("\"event\":\"failed\"", "1 bad row\"");
        assertThat(alerts.get(1)).contains("\"event\":\"recovered\"");
    }

    @Test
    void freesTheDatabaseBetweenCyclesAndStopsWhenInterrupted() throws InterruptedException {
        TestProject project = watched(TestEngine.DUCKDB.newDatabase(folder));
        project.write("models/all.yml", project.read("models/all.yml").replace("1ms", "1h"));
        project.write("models/m.sql", project.read("models/m.sql").replace("1ms", "1h"));

        var begun = new CountDownLatch(1);
        onCycle(project, cycle -> begun.countDown());
        var result = new AtomicReference<TestProject.Result>();
        var watching = new Thread(() -> result.set(project.attempt("watch")));
        watching.start();
        begun.await();

        project.succeeds("prune -Ddrop -Dwarehouse.lockTimeout=30m");
        watching.interrupt();
        watching.join();

        assertThat(result.get().succeeded()).as(result.get().output()).isTrue();
        assertThat(project.rows("select n from analytics.below")).containsExactly("1");
    }

    @Test
    @Tag("postgres")
    void survivesADatabaseRestart() {
        PostgresServer server = PostgresServer.ofItsOwn();
        TestProject project = watched(server.newDatabase());
        onCycle(project, cycle -> {
            if (cycle == 2) {
                server.restart();
                project.write("./landing/1.csv", "id\n2\n");
            }
        });

        assertThat(project.succeeds("watch -Dcycles=3" + alertFlag)).contains("The cycle failed");

        assertThat(project.rows("select n from analytics.below")).containsExactly("2");
        assertThat(alerts).hasSize(2);
    }

    @Test
    void aBuildAlertsTooAndKeepsSecretsOut() {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.setEnvironment("WAREHOUSE_SECRET_KEY", "hunter2");
        project.write(
                "models/m.sql",
                "<@config materialized='table'/> select cast(${literal(env_var('WAREHOUSE_SECRET_KEY'))} as int) as n");
        project.fails("build" + alertFlag);
        project.write("models/m.sql", "select 1 as n");
        project.succeeds("build" + alertFlag);
        project.succeeds("build" + alertFlag);

        assertThat(alerts).hasSize(2).noneMatch(alert -> alert.contains("hunter2"));
        assertThat(alerts.get(0)).contains("models/m.sql");
    }

    @Test
    void survivesAFaultOfThePluginsOwn() {
        TestProject project = watched(TestEngine.DUCKDB.newDatabase(folder));
        onCycle(project, cycle -> {
            if (cycle == 1) {
                throw new IllegalStateException("a bug");
            }
        });
        assertThat(project.succeeds("watch -Dcycles=2" + alertFlag)).contains("The cycle failed", "a bug");
        assertThat(project.rows("select n from analytics.below")).containsExactly("1");
        assertThat(alerts).hasSize(2);
    }
}
