package dev.sqlwarehouse.sql;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Streams rows into a table, so that they never sit in memory together. A cell is NULL or text that every engine casts alike:
 * {@code true}, {@code -12.50}, {@code 2024-02-29}, {@code 2024-02-29 08:00:00.5}, and for a zoned timestamp the same in UTC
 * followed by {@code +00:00}.
 */
@FunctionalInterface
public interface RowSource {
    /** The consumer must not keep the list, which may be reused for the next row. */
    void forEach(Consumer<List<@Nullable String>> row);
}
