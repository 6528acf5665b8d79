package dev.sqlwarehouse.engine.dialect;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.sql.Column;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Holds columns that identify a row, compared as a tuple. Only those named in {@code nullable} are known to hold NULLs. */
public record RowKey(List<Column> columns, Set<String> nullable) {
    /** Returns these columns as a key that compares rows from either key's table. */
    public RowKey or(RowKey other) {
        return new RowKey(
                columns,
                Stream.concat(nullable.stream(), other.nullable.stream()).collect(toSet()));
    }
}
