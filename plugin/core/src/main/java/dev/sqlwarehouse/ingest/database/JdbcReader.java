package dev.sqlwarehouse.ingest.database;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Results;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import dev.sqlwarehouse.sql.CommonType;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.stored.StoredText;
import java.math.BigDecimal;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads any database by what JDBC itself tells of it. */
class JdbcReader implements RemoteReader {
    private static final int FETCH_SIZE = 200;

    protected final RemoteConnection connection;
    protected final DatabaseInput input;
    private String quote = "\"";
    private List<String> name;

    JdbcReader(RemoteConnection connection, DatabaseInput input) {
        this.connection = connection;
        this.input = input;
        this.name = input.table();
    }

    @Override
    public RemoteTable begin() {
        return connection.run("describe " + input.tableName(), grant(), open -> {
            open.setAutoCommit(false);
            DatabaseMetaData database = open.getMetaData();
            quote = database.getIdentifierQuoteString().strip();
            if (database.storesUpperCaseIdentifiers()) {
                name = input.table().stream()
                        .map(part -> part.equals(part.toLowerCase(Locale.ROOT)) ? part.toUpperCase(Locale.ROOT) : part)
                        .toList();
            }
            List<RemoteColumn> columns;
            try (Statement statement = open.createStatement();
                    ResultSet none = statement.executeQuery("select * from " + table() + " where 1 = 0")) {
                columns = columnsOf(none.getMetaData());
            }
            List<String> key = primaryKey(open);
            return new RemoteTable(
                    columns,
                    key,
                    Set.of(Set.copyOf(key)),
                    StoredText.list(columns.stream().map(RemoteColumn::name).toList()));
        });
    }

    protected List<RemoteColumn> columnsOf(ResultSetMetaData result) throws SQLException {
        List<RemoteColumn> columns = new ArrayList<>();
        for (int index = 1; index <= result.getColumnCount(); index++) {
            columns.add(RemoteColumn.ignoringCase(
                    result.getColumnLabel(index),
                    result.getColumnTypeName(index),
                    Optional.ofNullable(typeOf(result, index))));
        }
        return columns;
    }

    private static @Nullable SqlType typeOf(ResultSetMetaData result, int index) throws SQLException {
        int precision = result.getPrecision(index);
        int scale = result.getScale(index);
        return switch (result.getColumnType(index)) {
            case Types.BOOLEAN -> SqlType.BOOLEAN;
            case Types.BIT -> precision == 1 ? SqlType.BOOLEAN : null;
            case Types.TINYINT, Types.SMALLINT -> SqlType.INTEGER;
            case Types.INTEGER -> result.isSigned(index) ? SqlType.INTEGER : SqlType.BIGINT;
            case Types.BIGINT -> result.isSigned(index) ? SqlType.BIGINT : new SqlType.Decimal(20, 0);
            case Types.NUMERIC, Types.DECIMAL ->
                precision > 0 && scale >= 0 && scale <= precision
                        ? new SqlType.Decimal(precision, scale)
                        : SqlType.parse("decimal");
            case Types.REAL -> new SqlType.Floating(32);
            case Types.FLOAT, Types.DOUBLE -> SqlType.DOUBLE;
            case Types.CHAR,
                    Types.VARCHAR,
                    Types.LONGVARCHAR,
                    Types.NCHAR,
                    Types.NVARCHAR,
                    Types.LONGNVARCHAR,
                    Types.CLOB,
                    Types.NCLOB -> SqlType.TEXT;
            case Types.DATE -> SqlType.DATE;
            case Types.TIME -> CommonType.TIME.type();
            case Types.TIMESTAMP -> SqlType.TIMESTAMP;
            case Types.TIMESTAMP_WITH_TIMEZONE -> SqlType.TIMESTAMP_ZONED;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> CommonType.BINARY.type();
            default ->
                CommonType.of(SqlType.parse(result.getColumnTypeName(index)))
                        .map(CommonType::type)
                        .orElse(null);
        };
    }

    private List<String> primaryKey(java.sql.Connection open) throws SQLException {
        DatabaseMetaData database = open.getMetaData();
        boolean schemas = database.supportsSchemasInDataManipulation();
        String qualifier = name.size() > 1 ? name.get(0) : schemas ? open.getSchema() : open.getCatalog();
        Map<Integer, String> key = new TreeMap<>();
        try (ResultSet columns = database.getPrimaryKeys(
                schemas ? open.getCatalog() : qualifier, schemas ? qualifier : null, name.get(name.size() - 1))) {
            while (columns.next()) {
                key.put(columns.getInt("KEY_SEQ"), columns.getString("COLUMN_NAME"));
            }
        }
        return List.copyOf(key.values());
    }

    @Override
    public void read(List<RemoteColumn> columns, Optional<Since> since, Consumer<List<@Nullable String>> row) {
        String sql = columns.stream().map(this::selected).collect(joining(", ", "select ", " from " + table()))
                + since.map(bound -> " where %1$s >= ? or %1$s is null"
                                .formatted(quoted(bound.column().name())))
                        .orElse("");
        connection.run(sql, grant(), open -> {
            try (PreparedStatement statement = open.prepareStatement(sql)) {
                statement.setFetchSize(FETCH_SIZE);
                if (since.isPresent()) {
                    statement.setObject(1, bound(since.get().least()));
                }
                stream(
                        statement.executeQuery(),
                        columns.stream().map(this::cellOf).toList(),
                        row);
                return sql;
            }
        });
    }

    private void stream(ResultSet results, List<Cell> readers, Consumer<List<@Nullable String>> row)
            throws SQLException {
        List<@Nullable String> cells = Arrays.asList(new String[readers.size()]);
        try {
            while (results.next()) {
                for (int index = 0; index < readers.size(); index++) {
                    cells.set(index, readers.get(index).read(results, index + 1));
                }
                row.accept(cells);
            }
        } catch (RuntimeException refusal) {
            connection.abort();
            throw refusal;
        }
    }

    /** Reads one cell as text. */
    protected interface Cell {
        @Nullable
        String read(ResultSet results, int index) throws SQLException;
    }

    protected Cell cellOf(RemoteColumn column) {
        SqlType type = column.type().orElse(SqlType.TEXT);
        if (CommonType.BINARY.is(type)) {
            return (results, index) -> Optional.ofNullable(results.getBytes(index))
                    .map(HexFormat.of()::formatHex)
                    .orElse(null);
        }
        if (type instanceof SqlType.Timestamp timestamp) {
            return timestamp.zoned()
                    ? as(
                            OffsetDateTime.class,
                            time -> Results.TIMESTAMP.format(time.withOffsetSameInstant(ZoneOffset.UTC)) + "+00:00")
                    : as(LocalDateTime.class, Results.TIMESTAMP::format);
        }
        if (CommonType.TIME.is(type)) {
            return as(LocalTime.class, DateTimeFormatter.ISO_LOCAL_TIME::format);
        }
        if (type instanceof SqlType.Day) {
            return as(LocalDate.class, LocalDate::toString);
        }
        if (type instanceof SqlType.Floating || type instanceof SqlType.Bool) {
            return (results, index) -> {
                Object value = type instanceof SqlType.Bool
                        ? (Object) results.getBoolean(index)
                        : type.equals(SqlType.DOUBLE)
                                ? (Object) results.getDouble(index)
                                : (Object) (float) results.getDouble(index);
                return results.wasNull() ? null : value.toString();
            };
        }
        return type instanceof SqlType.Decimal
                ? (results, index) -> Optional.ofNullable(results.getBigDecimal(index))
                        .map(BigDecimal::toPlainString)
                        .orElse(null)
                : ResultSet::getString;
    }

    private static <T> Cell as(Class<T> type, Function<T, String> text) {
        return (results, index) ->
                Optional.ofNullable(results.getObject(index, type)).map(text).orElse(null);
    }

    protected String selected(RemoteColumn column) {
        return quoted(column.name());
    }

    protected Object bound(Object value) {
        return value;
    }

    protected final String table() {
        return name.stream().map(this::quoted).collect(joining("."));
    }

    protected final String quoted(String part) {
        return quote + part.replace(quote, quote + quote) + quote;
    }

    protected final String grant() {
        return "there, run: grant select on " + input.tableName() + " to " + connection.user();
    }
}
