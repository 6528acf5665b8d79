package dev.sqlwarehouse.ingest.database;

import dev.sqlwarehouse.sql.SqlType;
import java.util.Locale;
import java.util.Optional;

/**
 * Describes a column of an application's table.
 *
 * @param copyName the name of its copy, which is in lower case where the database ignores case
 * @param typeName its type in that database's own SQL
 * @param type the type that any engine can keep its values in; empty if none is known
 * @param postgresType its type, where that is one of PostgreSQL's own
 */
public record RemoteColumn(
        String name, String copyName, String typeName, Optional<SqlType> type, Optional<SqlType> postgresType) {
    static RemoteColumn ignoringCase(String name, String typeName, Optional<SqlType> type) {
        return new RemoteColumn(name, name.toLowerCase(Locale.ROOT), typeName, type, Optional.empty());
    }
}
