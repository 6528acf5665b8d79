package dev.sqlwarehouse.engine.trino;

import dev.sqlwarehouse.engine.Results;
import dev.sqlwarehouse.engine.dialect.Dialect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Reads Trino's timestamps from their text, since its driver gives them in no class of {@code java.time}. */
final class TrinoResults extends Results {
    TrinoResults(Dialect dialect) {
        super(dialect);
    }

    @Override
    protected LocalDateTime timestampAt(ResultSet results, int index, boolean zoned) throws SQLException {
        List<String> parts = List.of(results.getString(index).split(" ", -1));
        String time = parts.get(1).substring(0, Math.min(parts.get(1).length(), "00:00:00.000000000".length()));
        LocalDateTime local = LocalDateTime.parse(parts.get(0) + "T" + time);
        return zoned
                ? LocalDateTime.ofInstant(local.atZone(ZoneId.of(parts.get(2))).toInstant(), ZoneOffset.UTC)
                : local;
    }
}
