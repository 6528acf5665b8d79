package dev.sqlwarehouse.sql;

import static dev.sqlwarehouse.sql.SqlText.quote;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/** A column of a table or of a query's result. */
public record Column(String name, SqlType type) {
    public String quoted() {
        return quote(name);
    }

    /** Finds a column by its exact name, else by its name in any letter case. */
    public static Optional<Column> find(List<Column> columns, String name) {
        return columns.stream()
                .filter(column -> column.name.equals(name))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> column.name.equalsIgnoreCase(name))
                        .findFirst());
    }

    public static List<String> names(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }

    /** A comma-separated list; {@code qualifier} is a table alias with its dot, or empty. */
    public static String list(String qualifier, List<Column> columns) {
        return columns.stream().map(column -> qualifier + column.quoted()).collect(joining(", "));
    }
}
