import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.airlift.log.Level;
import io.airlift.log.Logging;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.plugin.memory.MemoryPlugin;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.TestingSession;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * A Trino on loopback, with the Iceberg connector and the catalog {@code memory}. It takes a port and a number of workers,
 * and runs until its standard input closes, which happens however its parent ends.
 */
public final class TrinoMain {
    // One task a stage and a short history: the statements are many and their tables tiny.
    private static final Map<String, String> FOR_SMALL_STATEMENTS = Map.ofEntries(
            Map.entry("query.min-hash-partition-count", "1"),
            Map.entry("query.max-hash-partition-count", "1"),
            Map.entry("query.max-history", "20"),
            Map.entry("redistribute-writes", "false"),
            Map.entry("scale-writers", "false"),
            Map.entry("distributed-sort", "false"),
            Map.entry("enable-dynamic-filtering", "false"),
            Map.entry("join-distribution-type", "BROADCAST"),
            Map.entry("optimizer.join-reordering-strategy", "ELIMINATE_CROSS_JOINS"),
            Map.entry("task.scale-writers.enabled", "false"),
            // The runner would keep every span in memory.
            Map.entry("otel.tracing.sampling-ratio", "0"));

    // A benchmark leaves the planner as it is, and reads the statistics of all its statements afterwards.
    private static final Map<String, String> FOR_BENCHMARKS = Map.of(
            "query.min-hash-partition-count", "1",
            "query.max-hash-partition-count", "1",
            "query.max-history", "100",
            "otel.tracing.sampling-ratio", "0");

    // Kept, because Trino turns System.err into a log at a level that is switched off here.
    private static final PrintStream ERRORS = System.err;

    private TrinoMain() {}

    public static void main(String[] arguments) throws Exception {
        Path data = Files.createTempDirectory("warehouse-trino");
        Thread.ofPlatform().daemon().start(TrinoMain::stopWhenInputCloses);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(data)));
        try {
            start(arguments[0], Integer.parseInt(arguments[1]), data);
        } catch (Exception | Error failure) {
            failure.printStackTrace(ERRORS);
            System.exit(1);
        }
        Thread.currentThread().join();
    }

    private static void start(String port, int workers, Path data) throws Exception {
        Logging.initialize().setRootLevel(Level.WARN);
        var trino = DistributedQueryRunner.builder(TestingSession.testSessionBuilder().build())
                .setWorkerCount(workers)
                .setBaseDataDir(Optional.of(data))
                .setExtraProperties(Boolean.getBoolean("benchmark") ? FOR_BENCHMARKS : FOR_SMALL_STATEMENTS)
                .setCoordinatorProperties(Map.of(
                        "http-server.http.port", port, "node-scheduler.include-coordinator", "" + (workers == 0)))
                .build();
        trino.installPlugin(new IcebergPlugin());
        // Last, because TrinoServer takes this catalog as the sign that all is ready.
        trino.installPlugin(new MemoryPlugin());
        trino.createCatalog("memory", "memory");
    }

    private static void stopWhenInputCloses() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException broken) {
            broken.printStackTrace(ERRORS);
        }
        System.exit(0);
    }

    private static void delete(Path data) {
        try {
            MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException failure) {
            failure.printStackTrace(ERRORS);
        }
    }
}
