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
import java.nio.charset.StandardCharsets;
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
    private static final int START_BYTES = 4096;
    private static final int BUFFER = 1 << 14;

    private final FileInput input;
    private final RecordShape shape;

    public FileRecords(FileInput input, RecordShape shape) {
        this.input = input;
        this.shape = shape;
    }

    /**
     * Fails where the file as a whole cannot be read. {@code notes} takes what the user should know about it. Returns false for a
     * file with nothing but white space in it.
     */
    public boolean read(String origin, Path content, RecordSink sink, Consumer<String> notes) {
        Location location = Location.of(origin);
        Matcher name = EXTENSION.matcher(origin);
        try {
            // Object stores keep gzip under any name.
            boolean gzipped = (name.matches() && name.group(2) != null)
                    || start(() -> Files.newInputStream(content)).startsWith("\u001f\u008b");
            CsvFile.Bytes bytes = () -> open(content, gzipped);
            String start = start(bytes).replaceFirst("^(\u00ef\u00bb\u00bf|\u00ff\u00fe\\z|\u00fe\u00ff\\z)", "");
            if (start.isBlank() && start.length() < START_BYTES - 3) {
                return false;
            }
            switch (input.format().orElseGet(() -> formatOf(requireNonNullElse(name.group(1), ""), location))) {
                case CSV -> CsvRecords.read(new CsvFile(bytes, location, input.text()), input, shape, sink, notes);
                case JSONL -> readJson(bytes, start, location, sink, notes);
                case PARQUET -> readParquet(content, gzipped, location, sink, notes);
            }
            return true;
        } catch (IOException failure) {
            throw new WarehouseException(
                    location,
                    "the file cannot be read: " + requireNonNullElse(failure.getMessage(), "it ends too early"),
                    "if it is still being written, run again or set min_age; otherwise replace it");
        }
    }

    /** The first bytes, one character each. */
    private static String start(CsvFile.Bytes bytes) throws IOException {
        try (InputStream content = bytes.open()) {
            return new String(content.readNBytes(START_BYTES), StandardCharsets.ISO_8859_1);
        }
    }

    private void readJson(CsvFile.Bytes bytes, String start, Location location, RecordSink sink, Consumer<String> notes)
            throws IOException {
        if (start.matches("(?s)(\u00ff\u00fe|\u00fe\u00ff|PAR1|PK\u0003\u0004|BZh|\\(\u00b5/\u00fd).*")) {
            throw new WarehouseException(
                    location,
                    "this is UTF-16, Parquet or an archive other than gzip, and not JSON in UTF-8",
                    "convert it, or correct the pipe's format");
        }
        var records = new JsonRecords(shape);
        try (InputStream content = bytes.open()) {
            if (JsonDocuments.startsOne(start, records)) {
                JsonDocuments.read(content, location, records, sink);
            } else {
                JsonLines.read(content, location, records, sink);
            }
        }
        if (!records.absentColumns().isEmpty()) {
            notes.accept(
                    "no record has a field for " + String.join(", ", records.absentColumns()) + ", which is left NULL");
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
                            (converter, position, field) -> field == null
                                    ? null
                                    : file.isBinary(position)
                                            ? converter.fromBytes(field, shape.dialect())
                                            : converter.fromTyped(converter.storable(field))));
        }
    }
}
