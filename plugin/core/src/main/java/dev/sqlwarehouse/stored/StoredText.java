package dev.sqlwarehouse.stored;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Spells the values that go into stored names and fingerprints, in state layout 1. It looks like Java's own, from which it
 * came, but must stay as it is when the types change.
 */
public final class StoredText {
    private StoredText() {}

    public static String list(List<String> items) {
        return "[" + String.join(", ", items) + "]";
    }

    public static String map(Map<String, String> entries) {
        return new TreeMap<>(entries)
                .entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + entry.getValue())
                        .collect(joining(", ", "{", "}"));
    }

    public static String optional(Optional<String> value) {
        return value.map(present -> "Optional[" + present + "]").orElse("Optional.empty");
    }

    /** The text is the same on every engine, whichever way it quotes names. */
    public static String relation(Relation relation) {
        return relation.parts().stream().map(StoredText::name).collect(joining("."));
    }

    public static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String columns(List<Column> columns) {
        return list(columns.stream().map(StoredText::column).toList());
    }

    public static String column(Column column) {
        return "Column[name=" + column.name() + ", type=" + type(column.type()) + "]";
    }

    private static String type(SqlType type) {
        if (type instanceof SqlType.Whole whole) {
            return "Whole[bits=" + whole.bits() + "]";
        }
        if (type instanceof SqlType.Decimal decimal) {
            return "Decimal[precision=" + decimal.precision() + ", scale=" + decimal.scale() + "]";
        }
        if (type instanceof SqlType.Floating floating) {
            return "Floating[bits=" + floating.bits() + "]";
        }
        if (type instanceof SqlType.Text text) {
            return "Text[length=" + text.length() + "]";
        }
        if (type instanceof SqlType.Timestamp timestamp) {
            return "Timestamp[precision=" + timestamp.precision() + ", zoned=" + timestamp.zoned() + "]";
        }
        if (type instanceof SqlType.Other other) {
            return "Other[standardName=" + other.standardName() + "]";
        }
        return type instanceof SqlType.Bool ? "Bool[]" : "Day[]";
    }
}
