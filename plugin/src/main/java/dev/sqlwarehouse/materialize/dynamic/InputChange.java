package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.state.Position;

/**
 * How one input stands against the position that a dynamic table last reached in it.
 *
 * @param table its rows as they were looked at, for a FROM clause
 * @param pinned whether {@code table} stays the same whatever is written meanwhile
 */
record InputChange(Node input, Tracking tracking, String table, boolean pinned, Position position, Change change) {
    static final String ROWS = "rows";

    /** How changes are found. The word is stored. */
    enum Tracking {
        CURSOR("cursor", "its new rows are read by its cursor"),
        HANDED_ON("handed on", "it hands on the rows that it adds and removes"),
        COMPARED("compare", "it is compared with what it held before");

        final String word;
        final String meaning;

        Tracking(String word, String meaning) {
            this.word = word;
            this.meaning = meaning;
        }
    }

    /** What was found. */
    sealed interface Change {
        Change NONE = new None();

        record None() implements Change {}

        /** Signed rows with the input's columns. */
        record Rows(SignedRows rows, long count) implements Change {}

        record Unknown(String reason) implements Change {}
    }

    long rows() {
        return position.number(ROWS);
    }

    boolean changed() {
        return !change.equals(Change.NONE);
    }

    InputChange with(Change other) {
        return new InputChange(input, tracking, table, pinned, position, other);
    }
}
