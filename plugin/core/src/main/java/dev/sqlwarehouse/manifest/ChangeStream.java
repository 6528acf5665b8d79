package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;

/** Represents a stream, as a model reads it. A run fills its hole with the changed rows; until then the SQL names {@code placeholder}. */
public record ChangeStream(String name, Relation placeholder, String inputId, Mode mode, boolean showInitialRows) {
    public String id() {
        return "stream." + name;
    }
    /** Returns a query with the columns of a stream on this table. */
    public static String shape(String input, Dialect dialect) {
        return "select r.*, " + dialect.cast("null", SqlType.TEXT) + " as __change_type from " + input + " as r";
    }

    /** Says which changes a stream gives. */
    public enum Mode {
        STANDARD,
        APPEND_ONLY
    }
}
