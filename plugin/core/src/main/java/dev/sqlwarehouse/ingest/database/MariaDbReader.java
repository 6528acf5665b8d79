package dev.sqlwarehouse.ingest.database;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import dev.sqlwarehouse.sql.CommonType;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads MariaDB or MySQL. The driver's own types lose values, such as a zero date or a {@code tinyint(1)} of 2, so the catalog's are used. */
final class MariaDbReader extends JdbcReader {
    MariaDbReader(RemoteConnection connection, DatabaseInput input) {
        super(connection, input);
    }

    @Override
    public RemoteTable begin() {
        // The server drops a client that takes long over a row, as one that loads Trino may.
        connection.execute("set time_zone = '+00:00', sql_mode = '', net_write_timeout = 3600", "");
        connection.execute("rollback", "");
        connection.execute("set session transaction isolation level repeatable read, read only", "");
        return super.begin();
    }

    @Override
    protected List<RemoteColumn> columnsOf(ResultSetMetaData result) {
        List<String> name = input.table();
        return connection.query("""
                select column_name, column_type, data_type, numeric_precision, numeric_scale from information_schema.columns
                where table_schema = coalesce(nullif(?, ''), database()) and table_name = ? order by ordinal_position""", grant(), name.size() > 1 ? name.get(0) : "", name.get(name.size() - 1)).stream()
                .map(row -> RemoteColumn.ignoringCase(row.text(0), row.text(1), Optional.ofNullable(typeOf(row))))
                .toList();
    }

    private static @Nullable SqlType typeOf(Row column) {
        boolean unsigned = column.text(1).contains("unsigned");
        return switch (column.text(2)) {
            case "tinyint", "year" -> new SqlType.Whole(16);
            case "smallint" -> new SqlType.Whole(unsigned ? 32 : 16);
            case "mediumint" -> SqlType.INTEGER;
            case "int" -> unsigned ? SqlType.BIGINT : SqlType.INTEGER;
            case "bigint" -> unsigned ? new SqlType.Decimal(20, 0) : SqlType.BIGINT;
            case "bit" -> column.count(3) < Long.SIZE ? SqlType.BIGINT : new SqlType.Decimal(20, 0);
            case "decimal" -> new SqlType.Decimal((int) column.count(3), (int) column.count(4));
            case "float" -> new SqlType.Floating(32);
            case "double" -> SqlType.DOUBLE;
            case "date" -> SqlType.DATE;
            case "datetime" -> SqlType.TIMESTAMP;
            case "timestamp" -> SqlType.TIMESTAMP_ZONED;
            case "time" -> CommonType.TIME.type();
            case "uuid" -> CommonType.UUID.type();
            case "json" -> CommonType.JSON.type();
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext", "enum", "set", "inet4", "inet6" ->
                SqlType.TEXT;
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> CommonType.BINARY.type();
            case "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geometrycollection" -> CommonType.BINARY.type();
            default -> null;
        };
    }

    /** The server prints a float with six digits, too few to tell it from its neighbours. */
    @Override
    protected String selected(RemoteColumn column) {
        String name = quoted(column.name());
        SqlType type = column.type().orElse(SqlType.TEXT);
        if (Widening.isTemporal(type) || CommonType.TIME.is(type)) {
            return "concat(" + name + (type.equals(SqlType.TIMESTAMP_ZONED) ? ", '+00:00')" : ")");
        }
        return type instanceof SqlType.Floating ? name + " + 0e0" : Widening.isNumber(type) ? name + " + 0" : name;
    }

    @Override
    protected Cell cellOf(RemoteColumn column) {
        return column.type()
                        .filter(type -> type instanceof SqlType.Floating || CommonType.BINARY.is(type))
                        .isPresent()
                ? super.cellOf(column)
                : ResultSet::getString;
    }

    /** The driver would move an instant into the machine's zone, where the session's is UTC. */
    @Override
    protected Object bound(Object value) {
        return value instanceof OffsetDateTime time ? time.toLocalDateTime() : value;
    }
}
