package dev.sqlwarehouse.materialize.pipe;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.ingest.Libraries;
import dev.sqlwarehouse.ingest.records.RecordShape;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.materialize.plan.Publisher;
import dev.sqlwarehouse.materialize.plan.ScratchNames;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.project.pipe.FileInput;
import dev.sqlwarehouse.project.pipe.KafkaInput;
import dev.sqlwarehouse.project.pipe.PipeDefinition;
import dev.sqlwarehouse.sql.Column;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Runs one pipe once. The table and the state schema exist, and no other pipe of that table is running. */
public final class PipeLoader {
    /** A pipe with what it needs of the run. {@code unlikePipes} are those of its table that fill the columns another way. */
    public record Task(
            PipeDefinition definition,
            Storage target,
            List<ColumnDefinition> columns,
            Set<String> unlikePipes,
            Path baseDirectory,
            String stateSchema,
            ScratchNames scratchNames,
            boolean allowPurge,
            long largeFile,
            Instant now,
            Map<String, String> environment,
            Secrets secrets,
            Libraries libraries,
            Publisher publisher,
            Log log) {}

    /** The rows that landed, and what else there is to say. */
    public record Loaded(long rows, String detail, List<String> warnings) {}

    private PipeLoader() {}

    /** The declared columns, then those that every pipe adds. */
    public static List<Column> targetColumns(List<ColumnDefinition> columns) {
        return PipeColumns.join(PipeColumns.declared(columns), PipeColumns.LANDED);
    }

    /** To be called before an absent table is created, so that its pipes fill it again. Load ids go on growing. */
    public static void startOver(Session session, Task task) {
        new PipeTable(session, task).startOver();
    }

    /** What could be landed stays landed, even where a bad file or record then fails the pipe. */
    public static Loaded load(Session session, Task task) {
        PipeDefinition pipe = task.definition();
        List<Column> declared = PipeColumns.declared(task.columns());
        if (declared.isEmpty()) {
            throw new WarehouseException(
                    pipe.location(),
                    pipe.source() + "." + pipe.table() + " declares no columns for the pipe to fill",
                    "list them, each with a data_type, in the source's table");
        }
        List<Column> stored = session.describe(
                "select * from " + session.dialect().name(task.target().relation()));
        var shape = new RecordShape(pipe, PipeColumns.asStored(declared, stored), session.dialect(), task.now());
        var table = new PipeTable(session, task);
        table.catchUp();
        var report = new PipeReport(table);
        Supplier<PipeBatch> batches = () -> new PipeBatch(session, task, shape.columns(), table, report);
        if (pipe.input() instanceof FileInput files) {
            FileLoads.run(task, files, shape, table, batches, report);
        } else {
            TopicLoads.run(task, (KafkaInput) pipe.input(), shape, table, batches, report);
        }
        table.compactLedger();
        return report.finish();
    }
}
