package dev.sqlwarehouse.engine.duckdb;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.load.BulkLoader;
import dev.sqlwarehouse.engine.load.CsvOut;
import dev.sqlwarehouse.engine.load.ParquetFile;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Has DuckDB read files itself. CSV goes through temporary ones, a part at a time. */
record DuckDbBulkLoader(Session session) implements BulkLoader {
    private static final int QUICK_DIGITS = 18;
    private static final long PART_BYTES = 32L << 20;

    @Override
    public void copy(Relation table, List<Column> columns, List<Constant> constants, Consumer<CsvOut> rows) {
        try (var parts = new Parts(table, columns, constants)) {
            var out = new CsvOut(List.of(), parts);
            rows.accept(out);
            out.flush();
            parts.handOn();
            parts.relay.await();
        } catch (IOException failure) {
            throw unwritable(failure);
        }
    }

    @Override
    public void copy(Relation table, List<Column> columns, List<Constant> constants, ParquetFile file, String query) {
        insert(table, columns, constants, "(" + query + ")");
    }

    private void insert(Relation table, List<Column> columns, List<Constant> constants, String from) {
        Dialect dialect = session.dialect();
        String values = constants.stream()
                .map(constant -> ", "
                        + dialect.cast(
                                constant.text() == null ? "null" : literal(constant.text()),
                                constant.column().type()))
                .collect(joining());
        session.execute("insert into %s (%s) select *%s from %s"
                .formatted(dialect.name(table), dialect.names("", BulkLoader.all(columns, constants)), values, from));
    }

    /** Reads what {@link CsvOut} wrote. Nothing is left for DuckDB to guess, as its parallel reader would where a row starts. */
    static String readCsv(Path file, String types, int longestLine, boolean parallel) {
        return """
            read_csv(%s, columns = {%s}, auto_detect = false, header = false, delim = ',', quote = '"', escape = '"', new_line = '\\n',
                allow_quoted_nulls = false, hive_partitioning = false, parallel = %s, max_line_size = %s)""".formatted(literal(file.toString().replaceAll("[*?\\[]", "[$0]")), types, parallel, longestLine);
    }

    /** DuckDB parses a decimal of over 18 digits thirty times as slowly, so each value is first tried as a shorter one. */
    private String valueOf(String text, SqlType type) {
        Dialect dialect = session.dialect();
        return narrowed(type)
                .map(shorter -> "coalesce(%s, %s)"
                        .formatted(
                                dialect.cast("try_cast(" + text + " as " + dialect.type(shorter) + ")", type),
                                dialect.cast(text, type)))
                .orElse(text);
    }

    private static Optional<SqlType> narrowed(SqlType type) {
        return type instanceof SqlType.Decimal decimal
                        && decimal.precision() > QUICK_DIGITS
                        && decimal.scale() < QUICK_DIGITS
                ? Optional.of(new SqlType.Decimal(QUICK_DIGITS, decimal.scale()))
                : Optional.empty();
    }

    private static WarehouseException unwritable(IOException failure) {
        return new WarehouseException(
                "cannot pass rows through the folder " + System.getProperty("java.io.tmpdir") + ": "
                        + failure.getMessage(),
                "free 100 MB there, or name another with -Djava.io.tmpdir in .mvn/jvm.config");
    }

    private final class Parts implements CsvOut.Sink, AutoCloseable {
        private final Relation table;
        private final List<Column> columns;
        private final List<Constant> constants;
        private final PartRelay relay = new PartRelay(this::insert);
        private long written;
        /** No row is split between writes, so this bounds their length. */
        private final AtomicInteger longestWrite = new AtomicInteger(2_000_000);

        Parts(Relation table, List<Column> columns, List<Constant> constants) {
            this.table = table;
            this.columns = columns;
            this.constants = constants;
        }

        @Override
        public void write(byte[] bytes, int length) {
            session.failIfCancelled();
            try {
                try (OutputStream file = Files.newOutputStream(
                        relay.open(),
                        written == 0 ? StandardOpenOption.TRUNCATE_EXISTING : StandardOpenOption.APPEND)) {
                    file.write(bytes, 0, length);
                }
                written += length;
                longestWrite.accumulateAndGet(length + 1, Math::max);
                if (written >= PART_BYTES) {
                    handOn();
                }
            } catch (IOException failure) {
                throw unwritable(failure);
            }
        }

        void handOn() throws IOException {
            if (written > 0) {
                relay.handOn();
            }
            written = 0;
        }

        /** DuckDB casts text to its own types as it inserts. */
        private void insert(Path path) {
            String types = IntStream.range(0, columns.size())
                    .mapToObj(index -> "c" + index + ": "
                            + literal(
                                    columns.get(index).type() instanceof SqlType.Other
                                                    || narrowed(columns.get(index)
                                                                    .type())
                                                            .isPresent()
                                            ? "varchar"
                                            : session.dialect()
                                                    .type(columns.get(index).type())))
                    .collect(joining(", "));

            String values = IntStream.range(0, columns.size())
                    .mapToObj(index -> valueOf("c" + index, columns.get(index).type()))
                    .collect(joining(", "));
            DuckDbBulkLoader.this.insert(
                    table,
                    columns,
                    constants,
                    "(select " + values + " from " + readCsv(path, types, longestWrite.get(), false) + ")");
        }

        @Override
        public void close() throws IOException {
            relay.close();
        }
    }
}
