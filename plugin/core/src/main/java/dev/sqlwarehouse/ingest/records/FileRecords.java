package dev.sqlwarehouse.ingest.records;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.load.ParquetFile;
import dev.sqlwarehouse.ingest.TemporaryCopy;
import dev.sqlwarehouse.ingest.UnmarkedText;
import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.project.pipe.FileInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the records of a pipe's files, each in its format. */
public final class FileRecords {
    private static final Pattern EXTENSION = Pattern.compile("(?is).*?(?:\\.(\\w+))??(\\.gz)?");
    private static final String GZIP = "\u001f\u008b";
    private static final Pattern OTHER_FORMAT = Pattern.compile("PAR1|PK\u0003\u0004|BZh|\\(\u00b5/\u00fd");
    private static final int START_BYTES = 4096;
    private static final int BUFFER = 1 << 14;

    private final FileInput input;
    private final RecordShape shape;
    private volatile @Nullable SeekableByteChannel reading;

    public FileRecords(FileInput input, RecordShape shape) {
        this.input = input;
        this.shape = shape;
    }

    /**
     * Represents a file that has more than white space in it. {@code start} has its first bytes after any byte order mark, one
     * character each.
     */
    private record Content(
            Path path,
            CsvFile.Bytes bytes,
            Location location,
            FileInput.Format format,
            boolean gzipped,
            String start) {}

    /**
     * Fails where the file as a whole cannot be read. {@code notes} takes what the user should know about it. Returns false for a
     * file with nothing but white space in it.
     */
    public boolean read(String origin, Path path, RecordSink sink, Consumer<String> notes) {
        try {
            Optional<Content> found = inspect(origin, path);
            if (found.isEmpty()) {
                return false;
            }
            Content content = found.get();
            switch (content.format()) {
                case CSV -> CsvRecords.read(csv(content), input, shape, sink, notes);
                case JSONL -> readJson(content, sink, notes);
                case PARQUET -> readParquet(path, content.gzipped(), content.location(), sink, notes);
            }
            return true;
        } catch (IOException failure) {
            throw new WarehouseException(
                    Location.of(origin),
                    "the file cannot be read: " + requireNonNullElse(failure.getMessage(), "it ends too early"),
                    "if it is still being written, run again or set min_age; otherwise replace it");
        }
    }

    /** Gives the same rows and notes as {@link #read}, or fails part of the way through, and then that must tell why. */
    public void load(String origin, Path path, DirectTarget target, Consumer<String> notes) throws IOException {
        Content content = inspect(origin, path).orElseThrow(() -> new NotClean("it is empty"));
        switch (content.format()) {
            case CSV -> DirectCsv.load(csv(content), input, shape, target, notes);
            case JSONL -> loadJson(content, target, notes);
            case PARQUET -> loadParquet(content, target, notes);
        }
    }

    /** Returns whether the file is text without a final line break. An archive or a Parquet file shows by itself whether it is whole. */
    public static boolean endsInMidLine(Path path) throws IOException {
        String start = latin1(head(path, false));
        if (start.startsWith(GZIP) || start.startsWith("PAR1")) {
            return false;
        }
        try (InputStream content = Files.newInputStream(path)) {
            content.skipNBytes(Math.max(0, Files.size(path) - 4));
            // In UTF-16 and UTF-32, zeros may follow the line break's own byte.
            return !latin1(content.readNBytes(4)).matches("(?s).*[\\r\\n]\\x00*");
        }
    }

    private Optional<Content> inspect(String origin, Path path) throws IOException {
        Location location = Location.of(origin);
        Matcher name = EXTENSION.matcher(origin);
        byte[] stored = head(path, false);
        // Object stores keep gzip under any name.
        boolean gzipped =
                (name.matches() && name.group(2) != null) || latin1(stored).startsWith(GZIP);
        byte[] head = gzipped ? head(path, true) : stored;
        boolean whole = head.length < START_BYTES;
        var text = UnmarkedText.of(new ByteArrayInputStream(head));
        String start = latin1(text.bytes().readAllBytes());
        if (whole && start.isBlank()) {
            return Optional.empty();
        }
        FileInput.Format format =
                input.format().orElseGet(() -> formatOf(requireNonNullElse(name.group(1), ""), location));
        if (format == FileInput.Format.JSONL
                && (!text.mayBeUtf8() || OTHER_FORMAT.matcher(start).lookingAt())) {
            throw new WarehouseException(
                    location,
                    "this is UTF-16, Parquet or an archive other than gzip, and not JSON in UTF-8",
                    "convert it, or correct the pipe's format");
        }
        // Finding a file's layout reads it several times, which for a tiny file costs more than its rows do.
        CsvFile.Bytes bytes = whole
                ? () -> new ByteArrayInputStream(head)
                : () -> {
                    SeekableByteChannel file = Files.newByteChannel(path);
                    reading = file;
                    return unpacked(Channels.newInputStream(file), gzipped);
                };
        return Optional.of(new Content(path, bytes, location, format, gzipped, start));
    }

    private static byte[] head(Path path, boolean gzipped) throws IOException {
        try (InputStream content = open(path, gzipped)) {
            return content.readNBytes(START_BYTES);
        }
    }

    private static String latin1(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    private CsvFile csv(Content content) {
        return new CsvFile(content.bytes(), content.location(), input.text());
    }

    private void readJson(Content content, RecordSink sink, Consumer<String> notes) throws IOException {
        var records = new JsonRecords(shape);
        readJson(
                content,
                records,
                sink,
                (line, bytes, start, end) ->
                        records.read(line, ByteBuffer.wrap(bytes, start, end - start), JsonRecords.Envelope.NONE, sink),
                notes);
    }

    private void loadJson(Content content, DirectTarget target, Consumer<String> notes) {
        var records = new JsonRecords(shape);
        target.copy(shape, shape.slots(), out -> {
            var direct = new DirectJson(records, shape, input.text(), target, out);
            readJson(content, records, direct, direct, notes);
        });
    }

    private static void readJson(
            Content content, JsonRecords records, RecordSink sink, JsonLines.Listener lines, Consumer<String> notes)
            throws IOException {
        try (InputStream bytes = content.bytes().open()) {
            if (JsonDocuments.startsOne(content.start(), records)) {
                JsonDocuments.read(bytes, content.location(), records, sink);
            } else {
                JsonLines.read(bytes, content.location(), lines);
            }
        }
        records.refuseMisspeltKeys(content.location());
        if (!records.absentColumns().isEmpty()) {
            notes.accept(
                    "no record has a field for " + String.join(", ", records.absentColumns()) + ", which is left NULL");
        }
    }

    private void loadParquet(Content content, DirectTarget target, Consumer<String> notes) throws IOException {
        if (content.gzipped()) {
            throw new NotClean("it has to be unpacked");
        }
        try (ParquetFile file = ParquetFile.open(content.path())) {
            List<FieldPositions.Bound> bound = FieldPositions.of(shape, file.columnNames(), content.location(), notes);
            List<RecordShape.Slot> slots =
                    bound.stream().map(FieldPositions.Bound::slot).toList();
            if (input.text().dateFormat().isPresent()
                    || slots.stream().anyMatch(slot -> slot.field().epoch().isPresent())) {
                throw new NotClean("its times have to be converted");
            }
            String query = file.exactly(
                            bound.stream().map(FieldPositions.Bound::position).toList(),
                            slots.stream()
                                    .map(slot -> shape.columnOf(slot).type())
                                    .toList())
                    .orElseThrow(() -> new NotClean("its types do not show that its values fit"));
            target.copy(shape, slots, file, query);
        }
    }

    /** Returns how many bytes of the open file have been read. Any thread may ask. */
    public OptionalLong position() {
        SeekableByteChannel file = reading;
        try {
            return file == null ? OptionalLong.empty() : OptionalLong.of(file.position());
        } catch (IOException closed) {
            return OptionalLong.empty();
        }
    }

    private static InputStream open(Path content, boolean gzipped) throws IOException {
        return unpacked(Files.newInputStream(content), gzipped);
    }

    private static InputStream unpacked(InputStream bytes, boolean gzipped) throws IOException {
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
