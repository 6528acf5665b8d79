package dev.sqlwarehouse.materialize.pipe;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.ingest.files.FileStore;
import dev.sqlwarehouse.ingest.kafka.Topic;
import dev.sqlwarehouse.ingest.records.FileRecords;
import dev.sqlwarehouse.ingest.records.RecordShape;
import dev.sqlwarehouse.libraries.Libraries;
import dev.sqlwarehouse.materialize.plan.Publisher;
import dev.sqlwarehouse.materialize.plan.ScratchNames;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.project.pipe.FileInput;
import dev.sqlwarehouse.project.pipe.KafkaInput;
import dev.sqlwarehouse.project.pipe.PipeDefinition;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Runs one pipe once. The table and the state schema exist, and no other pipe of that table is running. */
public final class PipeLoader {
    /** Holds a pipe with what it needs of the run. */
    public record Task(
            PipeDefinition definition, Destination destination, Inputs inputs, FileRules fileRules, Instant now) {}

    /** Holds the table that a pipe fills, and the means to write to it. */
    public record Destination(
            Relation table,
            List<ColumnDefinition> columns,
            String stateSchema,
            ScratchNames scratchNames,
            Publisher publisher,
            Log log) {}

    /** Opens what pipes read, so that no loader handles a secret. */
    public record Inputs(Path baseDirectory, Map<String, String> environment, Secrets secrets, Libraries libraries) {
        FileStore open(FileInput input) {
            return FileStore.of(input, baseDirectory, environment, secrets, libraries);
        }

        Topic open(KafkaInput input, RecordShape shape) {
            return Topic.open(input, shape, secrets, libraries);
        }
    }

    /** Holds what the run says about files. {@code unlikePipes} are those of the table that fill its columns another way. */
    public record FileRules(Set<String> unlikePipes, boolean allowPurge, long largeFile) {}

    /** Holds the rows that landed, and what else there is to say. */
    public record Loaded(long rows, String detail, List<String> warnings) {}

    private PipeLoader() {}

    /** Returns the declared columns, then those that every pipe adds. */
    public static List<Column> targetColumns(List<ColumnDefinition> columns) {
        return PipeColumns.join(PipeColumns.declared(columns), PipeColumns.LANDED);
    }

    /** Must be called before an absent table is created, so that its pipes fill it again. Load ids go on growing. */
    public static void startOver(Session session, Task task) {
        new PipeTable(session, task.destination(), task.definition(), task.now()).startOver();
    }

    /** What could be landed stays landed, even where a bad file or record then fails the pipe. */
    public static Loaded load(Session session, Task task) {
        PipeDefinition pipe = task.definition();
        List<Column> declared = PipeColumns.declared(task.destination().columns());
        if (declared.isEmpty()) {
            throw new WarehouseException(
                    pipe.location(),
                    pipe.source() + "." + pipe.table() + " declares no columns for the pipe to fill",
                    "list them, each with a data_type, in the source's table");
        }
        List<Column> stored = session.describe(
                "select * from " + session.dialect().name(task.destination().table()));
        var shape = new RecordShape(pipe, PipeColumns.asStored(declared, stored), session.dialect(), task.now());
        var table = new PipeTable(session, task.destination(), task.definition(), task.now());
        table.catchUp();
        var report = new PipeReport(table);
        Supplier<PipeBatch> batches =
                () -> new PipeBatch(session, task.destination(), pipe.onError(), shape.columns(), table, report);
        if (pipe.input() instanceof FileInput files) {
            try (FileStore store = task.inputs().open(files)) {
                FileLoads.run(
                        new FileRun(pipe.name(), files, task.fileRules(), task.now(), store, table, report),
                        new FileRecords(files, shape),
                        batches);
            } catch (IOException failure) {
                throw unlisted(files, failure);
            }
        } else if (pipe.input() instanceof KafkaInput kafka) {
            try (Topic topic = task.inputs().open(kafka, shape)) {
                new TopicLoads(pipe, kafka, topic, table, report).run(batches);
            }
        }
        table.compactLedger();
        return report.finish();
    }

    private static WarehouseException unlisted(FileInput input, IOException failure) {
        String path =
                input.bucket().map(bucket -> "s3://" + bucket.name() + "/").orElse("")
                        + input.path().text();
        return new WarehouseException(
                input.location(),
                "cannot list " + path + ": " + FileStore.describe(failure),
                input.bucket().isPresent()
                        ? "check the bucket's name, endpoint, region, path_style and credentials"
                        : "check the path and its permissions");
    }
}
