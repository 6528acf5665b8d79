package dev.sqlwarehouse.ingest.records;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ParquetFile;
import dev.sqlwarehouse.ingest.TemporaryCopy;
import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.project.pipe.FileInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Reads the records of a pipe's files, each in its format. */
public final class FileRecords {
    private static final Pattern EXTENSION = Pattern.compile("(?is).*?(?:\\.(\\w+))??(\\.gz)?");
    private static final int BUFFER = 1 << 14;

    private final FileInput input;
    private final RecordShape shape;

    public FileRecords(FileInput input, RecordShape shape) {
        this.input = input;
        this.shape = shape;
    }

    /** Fails where the file as a whole cannot be read. {@code notes} takes what the user should know about it. */
    public void read(String origin, Path content, RecordSink sink, Consumer<String> notes) {
        Location location = Location.of(origin);
        Matcher name = EXTENSION.matcher(origin);
        boolean gzipped = name.matches() && name.group(2) != null;
        CsvFile.Bytes bytes = () -> open(content, gzipped);
        try {
            switch (input.format().orElseGet(() -> formatOf(requireNonNullElse(name.group(1), ""), location))) {
                case CSV -> CsvRecords.read(new CsvFile(bytes, location, input.text()), input, shape, sink, notes);
                case JSONL -> {
                    try (InputStream lines = bytes.open()) {
                        JsonLines.read(lines, location, new JsonRecords(shape), sink);
                    }
                }
                case PARQUET -> readParquet(content, gzipped, location, sink, notes);
            }
        } catch (IOException failure) {
            throw new WarehouseException(
                    location,
                    "the file cannot be read: " + requireNonNullElse(failure.getMessage(), "it ends too early"),
                    "if it is still being written, run again or set min_age; otherwise replace it");
        }
    }

    private static InputStream open(Path content, boolean gzipped) throws IOException {
        InputStream bytes = Files.newInputStream(content);
        try {
            return gzipped ? new GZIPInputStream(bytes, BUFFER) : bytes;
        } catch (IOException notGzip) {
            bytes.close();
            throw notGzip;
        }
    }

    private static FileInput.Format formatOf(String extension, Location location) {
        return switch (extension.toLowerCase(Locale.ROOT)) {
            case "csv", "tsv" -> FileInput.Format.CSV;
            case "jsonl", "ndjson", "json" -> FileInput.Format.JSONL;
            case "parquet" -> FileInput.Format.PARQUET;
            default ->
                throw new WarehouseException(
                        location,
                        "the file's name does not tell its format",
                        "set format to csv, jsonl or parquet, or narrow the pipe's path");
        };
    }

    private void readParquet(Path content, boolean gzipped, Location location, RecordSink sink, Consumer<String> notes)
            throws IOException {
        if (gzipped) {
            try (var unpacked = new TemporaryCopy();
                    InputStream bytes = open(content, true)) {
                readParquet(unpacked.fill(bytes), false, location, sink, notes);
            }
            return;
        }
        try (ParquetFile file = ParquetFile.open(content)) {
            var records = new TableRecords(shape, file.columnNames(), location, sink, notes);
            var number = new AtomicLong();
            file.read(
                    records.positions(),
                    row -> records.accept(
                            number.incrementAndGet(),
                            row,
                            (converter, field) ->
                                    field == null ? null : converter.fromTyped(converter.storable(field))));
        }
    }
}
