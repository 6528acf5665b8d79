package dev.sqlwarehouse.engine.duckdb;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.load.CsvOut;
import dev.sqlwarehouse.project.Utf8Paths;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.CommonType;
import dev.sqlwarehouse.sql.SqlType;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDriver;

/** Writes another engine's rows as Parquet. They go to a temporary CSV file first, from which a DuckDB in memory converts them. */
final class ParquetSpool {
    private static final Dialect DIALECT = new DuckDbDialect("memory");

    private final List<Column> columns;
    private final int[] wholeDigits;
    private final int[] scales;
    private long rows;
    // DuckDB's parallel reader has to guess where a row starts once a value has several lines.
    private boolean hasLineBreaks;
    private int longestWrite = 2_000_000;

    ParquetSpool(List<Column> columns) {
        this.columns = columns;
        this.wholeDigits = new int[columns.size()];
        this.scales = new int[columns.size()];
    }

    long write(Path file, Consumer<Consumer<Row>> source) throws IOException {
        Path spool = Files.createTempFile("warehouse-export", ".csv");
        try {
            spool(spool, source);
            convert(spool, file);
            return rows;
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        } catch (SQLException failure) {
            throw DuckDbParquet.unreadable(failure);
        } finally {
            Files.delete(spool);
        }
    }

    private void spool(Path spool, Consumer<Consumer<Row>> source) throws IOException {
        try (OutputStream bytes = Files.newOutputStream(spool)) {
            // The constant keeps a lone NULL from being a blank line.
            var out = new CsvOut(List.of("0"), (buffer, length) -> {
                try {
                    bytes.write(buffer, 0, length);
                    longestWrite = Math.max(longestWrite, length + 1);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            });
            source.accept(row -> {
                for (int index = 0; index < columns.size(); index++) {
                    String cell = row.cells().get(index);
                    out.text(cell);
                    if (cell != null) {
                        measure(index, cell);
                    }
                }
                out.endRow();
                rows++;
            });
            out.flush();
        }
    }

    private void measure(int index, String cell) {
        Column column = columns.get(index);
        hasLineBreaks |= cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0;
        if (hasNoSize(column.type())) {
            String digits = cell.replaceFirst("^-?0*", "").replaceFirst("(\\.\\d*?)0*$", "$1");
            int point = digits.indexOf('.');
            wholeDigits[index] = Math.max(wholeDigits[index], point < 0 ? digits.length() : point);
            scales[index] = Math.max(scales[index], point < 0 ? 0 : digits.length() - point - 1);
        }
        if (wholeDigits[index] + scales[index] > DIALECT.widestDecimal()
                || (column.type() instanceof SqlType.Day && cell.endsWith("BC"))) {
            throw new WarehouseException(
                    "Parquet cannot keep every value of the column " + column.name() + " as "
                            + column.type().standardName(),
                    "round it, or cast it to varchar, in the query");
        }
    }

    /** Parquet has no decimal without a size, so such a column gets the scale that its values need. */
    private static boolean hasNoSize(SqlType type) {
        return type instanceof SqlType.Decimal decimal
                && (decimal.precision() > DIALECT.widestDecimal() || decimal.scale() > decimal.precision());
    }

    private void convert(Path spool, Path file) throws SQLException {
        String values = IntStream.range(0, columns.size())
                .mapToObj(index -> valueOf(index) + " as " + DIALECT.name(columns.get(index)))
                .collect(joining(", "));
        String texts = IntStream.rangeClosed(0, columns.size())
                .mapToObj(index -> "c" + index + ": 'varchar'")
                .collect(joining(", "));
        try (Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", new Properties());
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "set TimeZone = 'UTC'; copy (select %s from %s) to %s (format parquet, use_tmp_file false)"
                            .formatted(
                                    values,
                                    DuckDbBulkLoader.readCsv(spool, texts, longestWrite, !hasLineBreaks),
                                    literal(Utf8Paths.text(file.toAbsolutePath()))));
        }
    }

    private String valueOf(int index) {
        SqlType type = columns.get(index).type();
        String text = "c" + index;
        if (type instanceof SqlType.Other) {
            return CommonType.of(type)
                    .map(common ->
                            common == CommonType.BINARY ? "unhex(" + text + ")" : DIALECT.cast(text, common.type()))
                    .orElse(text);
        }
        return DIALECT.canStore(type)
                ? DIALECT.cast(
                        text, hasNoSize(type) ? new SqlType.Decimal(DIALECT.widestDecimal(), scales[index]) : type)
                : text;
    }
}
