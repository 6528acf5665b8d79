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
 * A Trino coordinator and one worker on loopback, with the catalogs {@code iceberg} and {@code memory}. It takes a port,
 * and runs until its standard input closes, which happens however its parent ends.
 */
public final class TrinoMain {
    // One task a stage and a short history: the statements are many and their tables tiny.
    private static final Map<String, String> FOR_SMALL_STATEMENTS = Map.of(
            "query.min-hash-partition-count", "1",
            "query.max-hash-partition-count", "1",
            "query.max-history", "20",
            "redistribute-writes", "false",
            "scale-writers", "false",
            "distributed-sort", "false",
            "enable-dynamic-filtering", "false",
            "join-distribution-type", "BROADCAST",
            // The runner would keep every span in memory.
            "otel.tracing.sampling-ratio", "0");

    // Kept, because Trino turns System.err into a log at a level that is switched off here.
    private static final PrintStream ERRORS = System.err;

    private TrinoMain() {}

    public static void main(String[] arguments) throws Exception {
        Path data = Files.createTempDirectory("warehouse-trino");
        Thread.ofPlatform().daemon().start(TrinoMain::stopWhenInputCloses);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(data)));
        try {
            start(arguments[0], data);
        } catch (Exception | Error failure) {
            failure.printStackTrace(ERRORS);
            System.exit(1);
        }
        Thread.currentThread().join();
    }

    private static void start(String port, Path data) throws Exception {
        Logging.initialize().setRootLevel(Level.WARN);
        var trino = DistributedQueryRunner.builder(TestingSession.testSessionBuilder().build())
                .setWorkerCount(1)
                .setBaseDataDir(Optional.of(data))
                .setExtraProperties(FOR_SMALL_STATEMENTS)
                .setCoordinatorProperties(Map.of("http-server.http.port", port, "node-scheduler.include-coordinator", "false"))
                .build();
        trino.installPlugin(new IcebergPlugin());
        trino.createCatalog("iceberg", "iceberg", Map.of(
                "iceberg.catalog.type", "TESTING_FILE_METASTORE",
                "hive.metastore.catalog.dir", "local:///warehouse",
                "fs.local.enabled", "true",
                "local.location", data.toString(),
                "iceberg.extended-statistics.collect-on-write", "false"));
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
