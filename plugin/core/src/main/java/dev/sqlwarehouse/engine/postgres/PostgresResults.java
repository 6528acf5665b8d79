package dev.sqlwarehouse.engine.postgres;

import dev.sqlwarehouse.engine.Results;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.SqlType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.postgresql.jdbc.PgResultSet;

/** Reads a result's types so that they can be spelled again, and so that two with different limits never look alike. */
final class PostgresResults extends Results {
    private static final int FIRST_USER_TYPE = 16_384;
    private static final int USUAL_FRACTION = 6;

    private final Map<Integer, SqlType> usersTypes = new HashMap<>();

    PostgresResults(Dialect dialect) {
        super(dialect);
    }

    @Override
    protected SqlType typeOf(ResultSet results, int index) throws SQLException {
        int oid = results.unwrap(PgResultSet.class).getColumnOID(index);
        if (Integer.compareUnsigned(oid, FIRST_USER_TYPE) >= 0) {
            return usersType(results, oid);
        }
        ResultSetMetaData metadata = results.getMetaData();
        String name = metadata.getColumnTypeName(index);
        int precision = metadata.getPrecision(index);
        int scale = metadata.getScale(index);
        boolean bounded = precision > 0 && precision < Integer.MAX_VALUE;
        return switch (name) {
            case "numeric" -> bounded ? new SqlType.Decimal(precision, scale) : SqlType.parse(name);
            case "varchar" -> bounded ? new SqlType.Text(precision) : SqlType.TEXT;
            case "timestamp", "timestamptz" -> new SqlType.Timestamp(scale, name.endsWith("tz"));
            case "name" -> SqlType.TEXT;
            case "_numeric" -> new SqlType.Other(bounded ? name + "(" + precision + "," + scale + ")" : name);
            // Without quotes, it would be one bit long.
            case "bit" -> new SqlType.Other(bounded ? name + "(" + precision + ")" : "\"bit\"");
            case "bpchar", "varbit", "_bpchar", "_bit", "_varbit", "_varchar" ->
                new SqlType.Other(bounded ? name + "(" + precision + ")" : name);
            case "time", "timetz", "interval", "_time", "_timetz", "_interval", "_timestamp", "_timestamptz" ->
                new SqlType.Other(scale < USUAL_FRACTION ? name + "(" + scale + ")" : name);
            default -> SqlType.parse(name);
        };
    }

    @Override
    protected boolean isInfinite(ResultSet results, int timestamp) throws SQLException {
        return results.getString(timestamp).endsWith("infinity");
    }

    // The driver gives the name without its quotes, so "Date" would pass for date.
    private SqlType usersType(ResultSet results, int oid) throws SQLException {
        SqlType known = usersTypes.get(oid);
        if (known == null) {
            try (Statement statement = results.getStatement().getConnection().createStatement();
                    ResultSet name =
                            statement.executeQuery("select format_type(" + Integer.toUnsignedString(oid) + ", null)")) {
                name.next();
                known = new SqlType.Other(name.getString(1));
            }
            usersTypes.put(oid, known);
        }
        return known;
    }
}
