package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.sql.Relation;

/** A stream, as a model reads it. A run fills its hole with the changed rows; until then the SQL names {@code placeholder}. */
public record ChangeStream(String name, Relation placeholder, String inputId, Mode mode, boolean showInitialRows) {
    public String id() {
        return "stream." + name;
    }
    /** Which changes it gives. */
    public enum Mode {
        STANDARD,
        APPEND_ONLY
    }
}
