package dev.sqlwarehouse.materialize.changes;

import dev.sqlwarehouse.analysis.refresh.RebuildReason;

/** Says what lies between two positions in an input. */
public sealed interface TableChange {
    TableChange NONE = new None();

    record None() implements TableChange {}

    /** Holds a delta with at least the columns that its reader uses. Most rows of a {@code gross} one may cancel each other. */
    record Rows(Delta delta, long count, boolean gross) implements TableChange {
        public Rows(Delta delta, long count) {
            this(delta, count, false);
        }
    }

    record Unknown(RebuildReason reason) implements TableChange {}
}
