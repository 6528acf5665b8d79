package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads JDBC results as text that does not depend on the engine or on the machine's time zone. */
final class Results {
    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .toFormatter(Locale.ROOT);

    private Results() {}

    static List<Column> columns(ResultSet results, Session session) throws SQLException {
        ResultSetMetaData metadata = results.getMetaData();
        List<Column> columns = new ArrayList<>();
        for (int index = 1; index <= metadata.getColumnCount(); index++) {
            columns.add(new Column(metadata.getColumnLabel(index), session.typeOf(results, index)));
        }
        return columns;
    }

    static Row row(ResultSet results, List<Column> columns, Session session) throws SQLException {
        List<@Nullable String> cells = new ArrayList<>(columns.size());
        for (int index = 1; index <= columns.size(); index++) {
            boolean absent = results.getObject(index) == null;
            cells.add(
                    absent ? null : cell(results, index, columns.get(index - 1).type(), session));
        }
        return new Row(cells);
    }

    private static String cell(ResultSet results, int index, SqlType type, Session session) throws SQLException {
        if (type instanceof SqlType.Timestamp timestamp) {
            return TIMESTAMP.format(session.timestampAt(results, index, timestamp.zoned()))
                    + (timestamp.zoned() ? "+00:00" : "");
        }
        if (type instanceof SqlType.Bool) {
            return String.valueOf(results.getBoolean(index));
        }
        if (type instanceof SqlType.Day || type instanceof SqlType.Other) {
            return results.getObject(index) instanceof byte[] bytes
                    ? HexFormat.of().formatHex(bytes)
                    : session.textAt(results, index);
        }
        Object value = results.getObject(index);
        boolean finiteFloat =
                (value instanceof Double || value instanceof Float) && Double.isFinite(((Number) value).doubleValue());
        return value instanceof BigDecimal || finiteFloat
                ? new BigDecimal(value.toString()).toPlainString()
                : value.toString();
    }
}
