package dev.sqlwarehouse.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A local Parquet file, readable whichever engine holds the warehouse. */
public interface ParquetFile extends AutoCloseable {
    /** The service that an embedded engine provides. */
    interface Opener {
        ParquetFile open(Path file) throws IOException;
    }

    static ParquetFile open(Path file) throws IOException {
        return ServiceLoader.load(Opener.class, Opener.class.getClassLoader())
                .findFirst()
                .orElseThrow()
                .open(file);
    }

    List<String> columnNames();

    /** Whether a column holds plain bytes, which {@link #read} gives in hexadecimal. */
    boolean isBinary(int column);

    /** Streams the rows in the file's order, as exact text, with nested values as JSON. Unwanted columns are NULL. */
    void read(Set<Integer> wantedColumns, Consumer<List<@Nullable String>> row) throws IOException;

    @Override
    void close() throws IOException;
}
