package dev.sqlwarehouse.benchmark;

import dev.sqlwarehouse.testing.Application;
import dev.sqlwarehouse.testing.PostgresServer;
import dev.sqlwarehouse.testing.Server;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Times a mirror of a PostgreSQL table beside psql's own copy of it, without Maven's start-up:
 * {@code mvn test -Dtest=MirrorBenchmark -DargLine="-Xmx256m -XX:TieredStopAtLevel=1"}.
 */
@Execution(ExecutionMode.SAME_THREAD)
class MirrorBenchmark {
    private static final int ROWS = Integer.getInteger("benchmark.rows", 2_000_000);
    private static final String TABLE =
            "create table %s (id bigint, status text, amount numeric(20, 4), note text, updated_at timestamptz)";
    private static final String SUMS = "count(*), sum(id), sum(amount), sum(length(note))";
    private static final int ROUNDS = 3;

    @Test
    void eachMethodIntoEachEngine(@TempDir Path folder) throws IOException, InterruptedException {
        Server server = PostgresServer.ofApplications().newDatabase();
        var any = new Application(new TestProject(folder, TestEngine.DUCKDB), server);
        any.sql(TABLE.formatted("orders") + """
                ; insert into orders select i, 'new', i %% 997 / 7.0, 'order ' || i, timestamptz '2024-01-01' + i * interval '1 s' from generate_series(1, %d) as g(i);
                alter table orders add primary key (id); create index on orders (updated_at)""".formatted(ROWS));
        any.sql("vacuum analyze orders");
        List<Timing> copies = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            any.sql("drop table if exists piped; " + TABLE.formatted("piped"));
            copies.add(Timing.of(
                    folder,
                    Map.of(
                            "PGUSER",
                            server.user(),
                            "PGPASSWORD",
                            server.password(),
                            "DATABASE",
                            server.url().replace("jdbc:", "")),
                    List.of(
                            "sh",
                            "-c",
                            "psql $DATABASE -c 'copy orders to stdout' | psql $DATABASE -c 'copy piped from stdin'")));
        }
        System.out.printf(Locale.ROOT, "psql: %.2f s%n", Timing.median(copies).seconds());
        for (TestEngine engine : List.of(TestEngine.DUCKDB, TestEngine.POSTGRES)) {
            for (String method : System.getProperty("benchmark.methods", "compare;cursor, cursor: updated_at;log")
                    .split(";", -1)) {
                Path own = Files.createTempDirectory(folder, "project");
                var project = new TestProject(own, engine.newFullSizeDatabase(own));
                project.closeBetweenGoals();
                measure(new Application(project, server), engine + ", " + method, method);
            }
        }
    }

    private static void measure(Application application, String name, String method) {
        application.project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}]}]");
        application.mirror("method: " + method);
        double first = secondsOfIngest(application.project());
        double[] later = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            application.sql(
                    "update orders set status = 'paid', amount = amount + 1, updated_at = now() where id in (select generate_series(%d, %d, 1000))"
                            .formatted(round + 1, ROWS));
            later[round] = secondsOfIngest(application.project());
        }
        application.assertMirrored(SUMS);
        System.out.printf(
                Locale.ROOT,
                "%s: first copy %.2f s; a thousandth changed %.3f s%n",
                name,
                first,
                Arrays.stream(later).sorted().toArray()[ROUNDS / 2]);
    }

    private static double secondsOfIngest(TestProject project) {
        project.succeeds("ingest");
        return Double.parseDouble(Pattern.compile("\"execution_time\": *([\\d.]+)")
                .matcher(project.read("./target/warehouse/run_results.json"))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}
