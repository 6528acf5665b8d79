package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.state.Position;
import java.util.Optional;

/** Tells what has changed in one input of a dynamic table. */
interface ChangeDetector {
    /** {@code from} is {@link Position#NONE} where nothing is known of the input's past. */
    Reading read(Position from);

    /** {@code digests} are there where the detector keeps a table of its own, which is to be brought up to date. */
    record Reading(Position position, Change change, Optional<DigestComparison.Digests> digests) {
        Reading(Position position, Change change) {
            this(position, change, Optional.empty());
        }
    }

    /** What a feed found. */
    sealed interface Change {
        Change NONE = new None();

        record None() implements Change {}

        /** A query of one column, with at least the keys whose rows have changed. */
        record Keys(String query) implements Change {}

        record Unknown(String reason) implements Change {}
    }
}
