package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads JDBC results as text that does not depend on the engine or on the machine's time zone. */
public class Results {
    public static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .toFormatter(Locale.ROOT);

    private final Dialect dialect;

    public Results(Dialect dialect) {
        this.dialect = dialect;
    }

    protected SqlType typeOf(ResultSet results, int index) throws SQLException {
        return dialect.parseType(results.getMetaData().getColumnTypeName(index));
    }

    protected boolean isInfinite(ResultSet results, int timestamp) throws SQLException {
        return false;
    }

    /** Returns a timestamp in UTC. */
    protected LocalDateTime timestampAt(ResultSet results, int index, boolean zoned) throws SQLException {
        return zoned
                ? LocalDateTime.ofInstant(
                        results.getObject(index, OffsetDateTime.class).toInstant(), ZoneOffset.UTC)
                : results.getObject(index, LocalDateTime.class);
    }

    /** Hands the columns to {@code reader}, and at most {@code most} rows to the consumer that it returns. */
    final List<Column> consume(ResultSet opened, long most, Function<List<Column>, Consumer<Row>> reader)
            throws SQLException {
        try (ResultSet results = opened) {
            List<Column> columns = columns(results);
            Consumer<Row> consumer = reader.apply(columns);
            for (long count = 0; count < most && results.next(); count++) {
                consumer.accept(row(results, columns));
            }
            return columns;
        }
    }

    final List<Column> columns(ResultSet results) throws SQLException {
        ResultSetMetaData metadata = results.getMetaData();
        List<Column> columns = new ArrayList<>();
        for (int index = 1; index <= metadata.getColumnCount(); index++) {
            columns.add(new Column(metadata.getColumnLabel(index), typeOf(results, index)));
        }
        return columns;
    }

    final Row row(ResultSet results, List<Column> columns) throws SQLException {
        List<@Nullable String> cells = new ArrayList<>(columns.size());
        for (int index = 1; index <= columns.size(); index++) {
            boolean absent = results.getObject(index) == null;
            cells.add(
                    absent ? null : cell(results, index, columns.get(index - 1).type()));
        }
        return new Row(cells);
    }

    private String cell(ResultSet results, int index, SqlType type) throws SQLException {
        if (type instanceof SqlType.Timestamp && isInfinite(results, index)) {
            return results.getString(index);
        }
        if (type instanceof SqlType.Timestamp timestamp) {
            return TIMESTAMP.format(timestampAt(results, index, timestamp.zoned()))
                    + (timestamp.zoned() ? "+00:00" : "");
        }
        if (type instanceof SqlType.Bool) {
            return String.valueOf(results.getBoolean(index));
        }
        if (type instanceof SqlType.Day || type instanceof SqlType.Other) {
            return results.getObject(index) instanceof byte[] bytes
                    ? HexFormat.of().formatHex(bytes)
                    : results.getString(index);
        }
        Object value = results.getObject(index);
        boolean finiteFloat =
                (value instanceof Double || value instanceof Float) && Double.isFinite(((Number) value).doubleValue());
        return value instanceof BigDecimal || finiteFloat
                ? new BigDecimal(value.toString()).toPlainString()
                : value.toString();
    }
}
