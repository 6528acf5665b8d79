package dev.sqlwarehouse.ingest.database;

import dev.sqlwarehouse.project.pipe.DatabaseInput;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads one table of an application's database. It writes nothing there, and locks no row. */
public interface RemoteReader {
    /** Keeps the rows whose {@code column} is NULL or at least {@code least}, which is a number or a value of {@code java.time}. */
    record Since(RemoteColumn column, Object least) {}

    static RemoteReader of(RemoteConnection connection, DatabaseInput input) {
        String url = input.login().url();
        return url.startsWith("jdbc:postgresql:")
                ? new PostgresReader(connection, input)
                : RemoteConnection.isMariaDb(url)
                        ? new MariaDbReader(connection, input)
                        : new JdbcReader(connection, input);
    }

    /** Takes a new snapshot, which all later reads see. */
    RemoteTable begin();

    /** Streams rows, with cells as {@link RowSource} has them, and bytes in hexadecimal. */
    void read(List<RemoteColumn> columns, Optional<Since> since, Consumer<List<@Nullable String>> row);
}
