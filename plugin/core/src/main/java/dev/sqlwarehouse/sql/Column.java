package dev.sqlwarehouse.sql;

import java.util.List;
import java.util.Optional;

/** Represents a column of a table or of a query's result. */
public record Column(String name, SqlType type) {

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
}
