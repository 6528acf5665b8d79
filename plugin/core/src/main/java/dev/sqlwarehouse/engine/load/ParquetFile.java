package dev.sqlwarehouse.engine.load;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Represents a local Parquet file, readable whichever engine holds the warehouse. */
public interface ParquetFile extends AutoCloseable {
    /** Provides the service that an embedded engine provides. */
    interface Opener {
        ParquetFile open(Path file) throws IOException;

        /** Writes a new file of the rows that {@code rows} hands to its consumer, and returns their number. */
        long write(Path file, List<Column> columns, Consumer<Consumer<Row>> rows) throws IOException;
    }

    static Opener service() {
        return ServiceLoader.load(Opener.class, Opener.class.getClassLoader())
                .findFirst()
                .orElseThrow();
    }

    static ParquetFile open(Path file) throws IOException {
        return service().open(file);
    }

    List<String> columnNames();

    /** Returns whether a column holds plain bytes, which {@link #read} gives in hexadecimal. */
    boolean isBinary(int column);

    /** Streams the rows in the file's order, as exact text, with nested values as JSON. Unwanted columns are NULL. */
    void read(Set<Integer> wantedColumns, Consumer<List<@Nullable String>> row) throws IOException;

    /**
     * Returns a query of DuckDB's for these columns of the file in these types, and then each row's number. It fails on a value
     * that would not stay what it is. Empty where that cannot be told from the types.
     */
    Optional<String> exactly(List<Integer> columns, List<SqlType> types) throws IOException;

    long rowCount() throws IOException;

    /** Writes such a query's rows as {@link CsvOut} does, each ending in the constants. */
    void export(String query, List<@Nullable String> constants, CsvOut.Sink sink) throws IOException;

    @Override
    void close() throws IOException;
}
