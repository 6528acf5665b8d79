package dev.sqlwarehouse.report.rows;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.ingest.TemporaryCopy;
import dev.sqlwarehouse.ingest.files.BucketObject;
import dev.sqlwarehouse.ingest.files.FileStore;
import dev.sqlwarehouse.libraries.Libraries;
import dev.sqlwarehouse.libraries.Library;
import dev.sqlwarehouse.manifest.config.Export;
import dev.sqlwarehouse.project.Utf8Paths;
import dev.sqlwarehouse.project.pipe.Bucket;
import dev.sqlwarehouse.run.exports.ExportStore;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.FileFormat;
import dev.sqlwarehouse.sql.Relation;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Writes exports to folders and buckets. A file outside the project's folder may be shared, so it records the warehouse that writes
 * it, and another one replaces it only if it {@code adopts} it.
 */
public record ExportFiles(
        Path baseDirectory,
        String schema,
        boolean adopts,
        Map<String, String> environment,
        Secrets secrets,
        Libraries libraries)
        implements ExportStore {
    private static final String SHARED_FIX =
            "put target.schema into the path, so that each schema has its own file; or pass -Dadopt to take this one over";

    @Override
    public Optional<String> versionOf(Export export) {
        try {
            if (export.bucket().isEmpty()) {
                Path file = Utf8Paths.resolve(baseDirectory, export.path());
                return Files.isRegularFile(file)
                        ? Optional.of(Files.size(file) + " " + Files.getLastModifiedTime(file))
                        : Optional.empty();
            }
            try (BucketObject object = objectOf(export)) {
                return object.version();
            }
        } catch (IOException failure) {
            throw unwritten(export, failure);
        }
    }

    @Override
    public long write(Session session, Relation table, Export export, boolean again) {
        String query = "select * from " + session.dialect().name(table);
        try {
            if (export.bucket().isEmpty()) {
                Path path = Utf8Paths.resolve(baseDirectory, export.path())
                        .toAbsolutePath()
                        .normalize();
                if (!path.startsWith(baseDirectory.toAbsolutePath().normalize())) {
                    claim(path, writerOf(session), export);
                }
                try (var file = new WholeFile(path)) {
                    long rows = write(session, query, export, file.partial());
                    file.finish();
                    return rows;
                }
            }
            try (BucketObject object = objectOf(export);
                    var copy = new TemporaryCopy()) {
                String writer = writerOf(session);
                refuseIfAnothers(object.writer(), writer, export);
                Path file = copy.fill(InputStream.nullInputStream());
                long rows = write(session, query, export, file);
                if (adopts || again || object.isVisible()) {
                    object.upload(file, writer);
                } else if (!object.uploadIfAbsent(file, writer)) {
                    throw new WarehouseException(
                            export.location(),
                            export.path() + " exists, and this login may not read whose export it is",
                            SHARED_FIX);
                }
                return rows;
            }
        } catch (IOException failure) {
            throw unwritten(export, failure);
        } catch (UncheckedIOException failure) {
            throw unwritten(export, requireNonNull(failure.getCause()));
        }
    }

    private String writerOf(Session session) {
        return session.query("select current_catalog").get(0).text(0) + "." + schema;
    }

    /** The writer's name lies in a hidden file beside the export, and stays there when a reader takes the export away. */
    private void claim(Path file, String writer, Export export) throws IOException {
        Path mark = WholeFile.hiddenBeside(file, "writer");
        Optional<String> last = Files.exists(mark) ? Optional.of(Files.readString(mark)) : Optional.empty();
        refuseIfAnothers(last, writer, export);
        if (!last.equals(Optional.of(writer))) {
            try (var whole = new WholeFile(mark)) {
                Files.writeString(whole.partial(), writer);
                whole.finish();
            }
        }
    }

    private void refuseIfAnothers(Optional<String> last, String writer, Export export) {
        if (!adopts && last.isPresent() && !last.get().equals(writer)) {
            throw new WarehouseException(
                    export.location(),
                    export.path() + " is the export of the schema " + last.get() + ", and this run builds " + writer,
                    SHARED_FIX);
        }
    }

    private static long write(Session session, String query, Export export, Path file) throws IOException {
        if (export.format() == FileFormat.PARQUET) {
            return session.writer().writeParquet(query, file);
        }
        String flat = session.writer().flattened(query);
        List<Column> columns = session.describe(flat);
        var rows = new AtomicLong();
        try (Writer out = Files.newBufferedWriter(file);
                RowFormat.Printer printer = export.format() == FileFormat.CSV
                        ? new CsvPrinter(columns, out, export.escapesFormulas())
                        : RowFormat.of(export.format()).open(columns, out)) {
            session.read(flat, Long.MAX_VALUE, found -> printer.andThen(row -> rows.incrementAndGet()));
        }
        return rows.get();
    }

    private BucketObject objectOf(Export export) {
        libraries.require(Library.S3);
        Bucket bucket = export.bucket().orElseThrow();
        return new BucketObject(bucket, bucket.keyOf(export.path()), export.location(), environment, secrets);
    }

    private static WarehouseException unwritten(Export export, IOException failure) {
        return new WarehouseException(
                export.location(),
                "cannot export to " + export.path() + ": " + FileStore.describe(failure),
                (export.bucket().isPresent()
                                ? "check the bucket's name, endpoint, region, path_style and credentials"
                                : "check the path and its permissions")
                        + "; the next run writes the file");
    }
}
