package dev.sqlwarehouse.materialize;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.state.Position;
import java.util.List;
import java.util.function.Supplier;

/** Tells what has changed in one input of a dynamic table. */
interface Feed {
    /** {@code from} is {@link Position#NONE} where nothing is known of the input's past. */
    Reading read(Position from);

    /** {@code upkeep} gives the steps that bring the feed's own table up to date; it is asked once the new rows are staged. */
    record Reading(Position position, Change change, Supplier<List<Step>> upkeep) {
        Reading(Position position, Change change) {
            this(position, change, List::of);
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
