package dev.sqlwarehouse.app.goals;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.report.rows.RowFormat;
import dev.sqlwarehouse.report.rows.WholeFile;
import dev.sqlwarehouse.sql.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes rows to the console, or to the file that {@code -Doutput} names, which appears only when it is whole. */
public final class RowOutput implements AutoCloseable {
    /** Rows go to {@code file} if there is one, else to {@code console}. */
    public record Destination(RowFormat format, Optional<Path> file, Writer console, Secrets secrets, Log log) {}

    private final Destination destination;
    private final RowFormat format;
    private final Optional<Path> file;
    private RowFormat.@Nullable Printer printer;
    private @Nullable WholeFile whole;
    private @Nullable Writer fileWriter;
    private long rows;
    private boolean hidSecret;

    RowOutput(Destination destination) {
        this.destination = destination;
        this.format = destination.format();
        this.file = destination.file();
        if (file.filter(Files::isDirectory).isPresent()) {
            throw new WarehouseException(file.get() + " is a folder", "give -Doutput the name of a file");
        }
    }

    static void print(Writer out, String text) {
        try {
            out.append(text).flush();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    Consumer<Row> open(List<Column> columns) {
        file.ifPresent(path -> writing(() -> {
            whole = new WholeFile(path);
            fileWriter = Files.newBufferedWriter(whole.partial());
        }));
        RowFormat.Printer opened = format.open(
                columns.stream()
                        .map(column -> new Column(masked(column.name()), column.type()))
                        .toList(),
                requireNonNullElse(fileWriter, destination.console()));
        printer = opened;
        return row -> {
            List<@Nullable String> cells = new ArrayList<>(row.cells());
            cells.replaceAll(cell -> cell == null ? null : masked(cell));
            opened.accept(new Row(cells));
            rows++;
        };
    }

    private String masked(String text) {
        String shown = destination.secrets().mask(text);
        hidSecret |= !shown.equals(text);
        return shown;
    }

    /** Completes the output, once all rows are in. */
    void finish() {
        requireNonNull(printer).close();
        if (hidSecret) {
            destination.log().warn("Text that equals a password or secret is shown as *****");
        }
        if (file.isPresent()) {
            writing(() -> {
                requireNonNull(fileWriter).close();
                finishFile();
            });
        }
    }

    private void finishFile() throws IOException {
        requireNonNull(whole).finish();
        destination.log().info("Wrote " + Spelling.count(rows, "row") + " to " + file.orElseThrow());
    }

    boolean isParquetFile() {
        return format == RowFormat.PARQUET && file.isPresent();
    }

    /** These rows do not pass through here to be masked, so a query that holds a secret is refused. */
    void writeParquet(Session session, String query) {
        if (!destination.secrets().mask(query).equals(query)) {
            throw new WarehouseException(
                    "the query holds a secret, which a Parquet file would show",
                    "write CSV, or build the model and give it an export");
        }
        writing(() -> {
            whole = new WholeFile(file.orElseThrow());
            rows = session.writer().writeParquet(query, whole.partial());
            finishFile();
        });
    }

    @Override
    public void close() {
        writing(() -> {
            if (fileWriter != null) {
                fileWriter.close();
            }
            if (whole != null) {
                whole.close();
            }
        });
    }

    private interface FileWork {
        void run() throws IOException;
    }

    private void writing(FileWork work) {
        try {
            work.run();
        } catch (IOException failure) {
            throw new WarehouseException("cannot write " + file.orElseThrow() + ": " + failure, "check -Doutput");
        }
    }
}
