package dev.sqlwarehouse.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.Server;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseTest {
    private static final String ENDLESS =
            "<@config materialized='table'/> select count(*) as n from range(100000000000) as r(i) where hash(i) = 0";

    @TempDir
    private Path folder;

    static HikariDataSource pool(Server server, int size, String setup) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(server.url());
        pool.setUsername(server.user().isEmpty() ? null : server.user());
        pool.setPassword(server.password().isEmpty() ? null : server.password());
        pool.setMaximumPoolSize(size);
        pool.setMinimumIdle(0);
        pool.setConnectionInitSql(setup);
        return pool;
    }

    @Test
    @Tag("postgres")
    void aServiceRefreshesItsReportsThroughItsOwnPool() {
        var project = new TestProject(folder, TestEngine.POSTGRES);
        project.sql("create schema app; create table app.orders as select 'ann' as customer, 10 as total");
        try (var pool = pool(project.server(), 5, "select 1");
                var service = new ReportService(pool)) {
            service.refresh();
            project.sql("insert into app.orders values ('ann', 5)");
            service.refresh();

            assertThat(project.rows("select * from analytics.revenue")).containsExactly("ann|15");
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        }
    }

    @Test
    void theGuideShowsTheCodeThatIsTested() throws IOException {
        String guide = Files.readString(Path.of("../../docs/library.md"));
        for (String name : List.of("ReportService", "RevenueQueryTest")) {
            assertThat(guide)
                    .contains(Files.readString(Path.of("src/test/java/dev/sqlwarehouse/api", name + ".java"))
                            .replaceFirst("(?s).*\nimport [^\n]*\n\n", ""));
        }
    }

    @Test
    void givesDuckDbsConnectionsBackAsItFoundThem() throws SQLException {
        assertGivenBack(
                TestEngine.DUCKDB,
                "set TimeZone = 'Asia/Tokyo'",
                "set search_path = 'analytics'",
                "select concat_ws(' ', current_setting('TimeZone'), current_setting('search_path'), current_setting('enable_progress_bar'))");
    }

    @Test
    @Tag("postgres")
    void givesPostgresConnectionsBackAsItFoundThem() throws SQLException {
        assertGivenBack(
                TestEngine.POSTGRES,
                "set time zone 'Asia/Tokyo'; set app.tenant = 'one'; set application_name = 'shop'",
                "set app.tenant = 'two'",
                """
            select concat_ws(' ', current_setting('app.tenant'), (select count(*) from pg_listening_channels()),
              (select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()),
              (select string_agg(name || '=' || setting, ' ' order by name) from pg_settings where name not like 'plpgsql.%'))""");
    }

    @Test
    @Tag("trino")
    void givesTrinosConnectionsBackAsItFoundThem() throws SQLException {
        assertGivenBack(
                TestEngine.TRINO,
                "set session query_max_run_time = '1h'",
                "set session query_max_run_time = '2h'",
                "select current_timezone()");
    }

    private void assertGivenBack(TestEngine engine, String setup, String hook, String settings) throws SQLException {
        var project = new TestProject(folder, engine);
        project.forgetConnection();
        project.write("models/a.sql", "<@config materialized='table' pre_hook=\"" + hook + "\"/> select 1 as n");
        project.write("models/b.sql", "<@config materialized='table'/> select n from ${ref('a')}");
        try (var pool = pool(project.server(), 2, setup)) {
            String before = Jdbi.create(pool)
                    .withHandle(handle ->
                            handle.select(settings).mapTo(String.class).one());
            Warehouse warehouse = project.warehouse()
                    .dataSource(pool)
                    .set(Setting.THREADS, "1")
                    .set(Setting.TIME_ZONE, "Europe/Oslo")
                    .build();

            warehouse.job(Goal.RUN).run();
            assertThat(warehouse
                            .job(Goal.SHOW)
                            .select("b")
                            .set(Setting.FORMAT, "csv")
                            .run()
                            .output())
                    .isEqualTo("n\n1\n");
            assertThatThrownBy(warehouse
                            .job(Goal.SHOW)
                            .set(
                                    Setting.SQL,
                                    "delete from analytics.b where "
                                            + (engine != TestEngine.TRINO ? "true" : "nonsense"))::run)
                    .isInstanceOf(GoalException.class);

            try (Connection one = pool.getConnection();
                    Connection other = pool.getConnection()) {
                for (Connection connection : List.of(one, other)) {
                    assertThat(Jdbi.create(connection)
                                    .<String, RuntimeException>withHandle(handle -> handle.select(settings)
                                            .mapTo(String.class)
                                            .one()))
                            .isEqualTo(before);
                }
            }
            assertThat(warehouse
                            .job(Goal.SHOW)
                            .set(Setting.SQL, "select count(*) as n from analytics.b")
                            .set(Setting.FORMAT, "csv")
                            .run()
                            .output())
                    .isEqualTo("n\n1\n");
        }
    }

    @Test
    void aFailureSaysWhatRanAndHoldsNoSecret() {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.setEnvironment("API_TOKEN", "hunter2");
        project.write("models/good.sql", "<@config materialized='table' post_hook='select 1'/> select 1 as n");
        project.write(
                "models/bad.sql", "<@config materialized='table'/> select cast('${env_var('API_TOKEN')}' as int) as n");
        Warehouse warehouse = project.warehouse().build();

        GoalException failed = catchThrowableOfType(GoalException.class, warehouse.job(Goal.RUN)::run);
        assertThat(failed.started()).isTrue();
        assertThat(failed.result().failures())
                .singleElement()
                .extracting(NodeResult::message)
                .asString()
                .contains("models/bad.sql", "*****")
                .doesNotContain("hunter2");
        NodeResult good = failed.result().node("good").orElseThrow();
        assertThat(good.rows()).hasValue(1);
        assertThat(good.phases()).containsOnlyKeys(Phase.QUERY, Phase.HOOKS, Phase.PUBLISH);

        project.write("models/bad.sql", "\nselect ${");
        GoalException refused = catchThrowableOfType(GoalException.class, warehouse.job(Goal.RUN)::run);
        assertThat(refused.started()).isFalse();
        assertThat(refused.problems())
                .singleElement()
                .matches(problem -> problem.file().equals("models/bad.sql") && problem.line() == 2);
    }

    @Test
    void aSlowNodeTellsHowFarItIsAndCanBeCancelled() {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("models/slow.sql", ENDLESS);
        project.write("models/next.sql", "select * from ${ref('slow')}");
        Job job = project.warehouse().build().job(Goal.RUN);
        List<NodeProgress> heard = new CopyOnWriteArrayList<>();
        job.listener(new Listener() {
            @Override
            public void nodeRunning(NodeProgress progress) {
                if (progress.percent().isPresent() && progress.phase() == Phase.QUERY) {
                    heard.add(progress);
                    job.cancel();
                }
            }
        });

        assertThat(catchThrowableOfType(GoalException.class, job::run).result().nodes())
                .extracting(NodeResult::status)
                .containsExactly(Status.ERROR, Status.SKIPPED);
        assertThat(heard).extracting(NodeProgress::nodeId).containsOnly("model.shop.slow");
        assertThat(project.rows("select detail from analytics__state.node_runs where status = 'error'"))
                .singleElement()
                .asString()
                .contains("cancelled");
    }

    @Test
    void opensAProjectInAJarAndLeavesNoFileButItsDatabase() throws IOException {
        Path jar = folder.resolve("app.jar");
        try (FileSystem contents = FileSystems.newFileSystem(jar, Map.of("create", true))) {
            Files.writeString(
                    Files.createDirectories(contents.getPath("reports/seeds")).resolve("größen.csv"), "n\n7\n");
        }
        Warehouse warehouse = Warehouse.builder("shop")
                .sourcesOnClassPath("reports")
                .baseDirectory(folder)
                .url("jdbc:duckdb:data/reports.duckdb", "", "")
                .build();
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        try (var classPath = new URLClassLoader(new URL[] {jar.toUri().toURL()}, own)) {
            Thread.currentThread().setContextClassLoader(classPath);

            assertThat(warehouse.job(Goal.BUILD).run().nodes())
                    .extracting(NodeResult::name)
                    .containsExactly("größen");
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("app.jar", "data");
        assertThat(System.getProperties().stringPropertyNames()).noneMatch(name -> name.contains(folder.toString()));
    }

    @Test
    void aPipeTellsHowMuchOfItsFilesItHasRead() {
        var pipes = PipeProject.onDuckDb(folder);
        pipes.table("id integer");
        pipes.pipe("files: {path: 'landing/*.csv'}");
        pipes.land("a.csv", "id\n1\n");
        var heard = new CompletableFuture<NodeProgress>();

        pipes.project()
                .warehouse()
                .build()
                .job(Goal.INGEST)
                .listener(new Listener() {
                    @Override
                    public Level threshold() {
                        return Level.DEBUG;
                    }

                    @Override
                    public void message(Level level, String message) {
                        // The file has been read by the time that the ledger hears of it.
                        if (message.matches("(?s)insert into \\S*loads_.*")) {
                            heard.join();
                        }
                    }

                    @Override
                    public void nodeRunning(NodeProgress progress) {
                        if (progress.percent().orElse(0) > 0) {
                            heard.complete(progress);
                        }
                    }
                })
                .run();

        assertThat(heard)
                .isCompletedWithValueMatching(progress -> progress.percent().orElseThrow() == 100);
    }
}
