package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.sql.Relation;

/** A stream, as a model reads it: the model's SQL names {@code placeholder}, and a run puts the changed rows there. */
public record ChangeStream(String name, Relation placeholder, String inputId, Mode mode, boolean showInitialRows) {
    /** Which changes it gives. */
    public enum Mode {
        STANDARD,
        APPEND_ONLY
    }
}
