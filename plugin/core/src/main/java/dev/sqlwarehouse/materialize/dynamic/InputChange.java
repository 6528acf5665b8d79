package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.state.position.InputPosition;

/**
 * Says how one input stands against the position that a dynamic table last reached in it.
 *
 * @param table its rows as they were tracked, for a FROM clause
 * @param pinned whether {@code table} stays the same whatever is written meanwhile
 */
record InputChange(Node input, String table, boolean pinned, InputPosition position, Change change) {
    /** Says what lies between the two positions. */
    sealed interface Change {
        Change NONE = new None();

        record None() implements Change {}

        /** Holds a delta with the input's columns. */
        record Rows(Delta delta, long count) implements Change {}

        record Unknown(RebuildReason reason) implements Change {}
    }

    long rows() {
        return position.progress().rows();
    }

    boolean changed() {
        return !change.equals(Change.NONE);
    }

    boolean isCompared() {
        return position.tracking() == InputPosition.Tracking.COMPARISON;
    }

    String describeTracking() {
        return switch (position.tracking()) {
            case CURSOR -> "its new rows are read by its cursor";
            case CHANGE_FEED -> "its change feed has the rows that it added and removed";
            case COMPARISON -> "it is compared with what it held before";
        };
    }
}
