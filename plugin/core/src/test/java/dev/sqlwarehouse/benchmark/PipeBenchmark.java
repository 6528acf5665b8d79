package dev.sqlwarehouse.benchmark;

import dev.sqlwarehouse.testing.KafkaBroker;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

/**
 * Times the ingest goal without Maven's start-up:
 * {@code mvn test -Dtest=PipeBenchmark -DargLine="-Xmx256m -XX:TieredStopAtLevel=1"}.
 */
@Execution(ExecutionMode.SAME_THREAD)
class PipeBenchmark {
    private static final int ROWS = Integer.getInteger("benchmark.rows", 2_000_000);
    private static final int TRINO_ROWS = ROWS / 20;
    private static final List<String> COLUMNS = List.of(
            "event_id varchar",
            "user_id bigint",
            "event_time timestamp",
            "channel varchar",
            "campaign_id varchar",
            "event_type varchar",
            "cost decimal(12,2)");
    private static final int PARTITIONS = 4;
    private static final String EVENTS = """
            select 'e' || i as event_id, i * 7919 %% 1000000 as user_id, timestamp '2024-01-01' + to_seconds(i) as event_time,
              ['google', 'douyin', 'email'][i %% 3 + 1] as channel, 'campaign_' || i %% 500 as campaign_id,
              ['impression', 'click'][i %% 2 + 1] as event_type, cast(i %% 10000 / 100 as decimal(12,2)) as cost
            from range(0, %d, %d) as r(i)""";

    private PipeProject pipes;

    @BeforeEach
    void start(@TempDir Path folder) {
        pipes = new PipeProject(new TestProject(folder, TestEngine.DUCKDB.newFullSizeDatabase(folder)));
        declare(pipes);
    }

    private static void declare(PipeProject pipes) {
        pipes.table(COLUMNS.toArray(String[]::new));
        pipes.pipe("files: {path: landing/*}");
        pipes.land("_ready", "");
        pipes.ingest();
    }

    /** The pipe takes turns with the engine's own COPY into a bare table, which on PostgreSQL always reads the CSV. */
    @ParameterizedTest
    @CsvSource({
        "DUCKDB, csv, csv", "DUCKDB, jsonl, json", "DUCKDB, parquet, parquet",
        "POSTGRES, csv, csv", "POSTGRES, jsonl, json", "POSTGRES, parquet, parquet"
    })
    void besideCopy(TestEngine engine, String extension, String format, @TempDir Path folder)
            throws IOException, SQLException {
        var target = new PipeProject(new TestProject(folder, engine.newFullSizeDatabase(folder)));
        declare(target);
        Path file = target.file("0." + extension);
        export(1, file, format);
        Path copied = engine == TestEngine.DUCKDB || format.equals("csv") ? file : folder.resolve("all.csv");
        if (!copied.equals(file)) {
            export(1, copied, "csv");
        }
        List<Timing> loads = new ArrayList<>();
        List<Timing> copies = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            target.project()
                    .sql("drop table raw.t; drop table if exists bare; create table bare (" + String.join(", ", COLUMNS)
                            + ")");
            long start = System.nanoTime();
            copy(engine, target.project(), copied, format);
            long between = System.nanoTime();
            target.ingest();
            copies.add(new Timing((between - start) / 1e9, 0));
            loads.add(new Timing((System.nanoTime() - between) / 1e9, 0));
        }
        target.assertLanded("count(*), (select count(*) from bare)", ROWS + "|" + ROWS);
        double seconds = Timing.median(loads).seconds();
        System.out.printf(
                Locale.ROOT,
                "RESULT %s into %s: %,.0f rows/s, %.1f times as long as COPY%n",
                extension,
                engine,
                ROWS / seconds,
                seconds / Timing.median(copies).seconds());
    }

    private static void copy(TestEngine engine, TestProject project, Path file, String format)
            throws IOException, SQLException {
        if (engine == TestEngine.DUCKDB) {
            project.sql("copy bare from '" + file + "' (format " + format + ")");
            return;
        }
        try (java.sql.Connection connection = project.server().connect();
                InputStream rows = Files.newInputStream(file)) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("copy bare from stdin (format csv, header)", rows);
        }
    }

    @Test
    void recordByRecord() {
        export(1, pipes.file("0.csv"), "csv");
        measure(pipes, "careful", ROWS, " -Dwarehouse.largeFile=999999999");
    }

    @Test
    void trino(@TempDir Path folder) {
        var far = new PipeProject(new TestProject(folder, TestEngine.TRINO));
        declare(far);
        export(ROWS / TRINO_ROWS, far.file("0.csv"), "csv");
        measure(far, "trino", TRINO_ROWS, "");
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // the row count shows a record that was not sent
    void kafka() throws IOException {
        KafkaBroker broker = KafkaBroker.get();
        broker.createTopic("events", PARTITIONS);
        export(1, pipes.file("events"), "json");
        try (var producer = broker.producer(Map.of("batch.size", "262144"));
                Stream<String> lines = Files.lines(pipes.file("events"))) {
            lines.forEach(line -> producer.send(
                    new ProducerRecord<>("events", Math.floorMod(line.hashCode(), PARTITIONS), null, line)));
        }
        pipes.pipe("kafka: {bootstrap_servers: '" + broker.address() + "', topic: events}");
        measure(pipes, "kafka", ROWS, "");
    }

    private void export(int step, Path file, String format) {
        pipes.project().sql("copy (" + EVENTS.formatted(ROWS, step) + ") to '" + file + "' (format " + format + ")");
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private static void measure(PipeProject pipes, String input, int rows, String flags) {
        Duration cpuBefore = cpu();
        long start = System.nanoTime();
        pipes.project().succeeds("ingest" + flags);
        long loaded = System.nanoTime();
        Duration cpu = cpu().minus(cpuBefore);
        pipes.ingest();
        long idle = System.nanoTime();
        System.out.printf(
                Locale.ROOT,
                "RESULT %-8s %,d rows in %.2f s (%.2f s of CPU): %,.0f rows/s; with nothing new %.2f s; heap limit %d MB%n",
                input,
                rows,
                (loaded - start) / 1e9,
                cpu.toMillis() / 1e3,
                rows * 1e9 / (loaded - start),
                (idle - loaded) / 1e9,
                Runtime.getRuntime().maxMemory() >> 20);
        pipes.assertLanded("count(*), count(distinct event_id)", rows + "|" + rows);
    }
}
