package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.List;
import java.util.Optional;

/**
 * Represents a rule of a contract that every row must keep. {@code expression} is a check's condition, or the table that a
 * foreign key refers to, which is empty where that is the node's own.
 */
public record Constraint(
        Location location,
        Type type,
        Optional<String> name,
        List<String> columns,
        String expression,
        List<String> toColumns) {
    /** The words are dbt's. */
    public enum Type {
        NOT_NULL,
        UNIQUE,
        PRIMARY_KEY,
        FOREIGN_KEY,
        CHECK
    }

    /** Returns the rule in SQL's words, for messages and fingerprints. */
    public String describe() {
        String own = "(" + String.join(", ", columns) + ")";
        return switch (type) {
            case NOT_NULL -> "not null " + own;
            case UNIQUE -> "unique " + own;
            case PRIMARY_KEY -> "primary key " + own;
            case FOREIGN_KEY ->
                "foreign key " + own + " references " + (expression.isEmpty() ? "itself" : expression) + " ("
                        + String.join(", ", toColumns) + ")";
            case CHECK -> "check (" + expression + ")";
        };
    }

    /** Returns what the engine calls it. An index of that name must be alone in its schema. */
    public String nameOn(Relation table) {
        return name.orElse("wh_" + describe().replaceFirst(" \\(.*(?s).*", "").replace(' ', '_') + "_"
                + Fingerprint.of(table.name(), describe()).substring(0, 12));
    }
}
