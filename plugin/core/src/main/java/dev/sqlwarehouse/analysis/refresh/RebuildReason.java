package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.analysis.algebra.Obstacle;

/** Names the one thing for which a table, or a part of a dynamic table's query, is computed whole. */
public sealed interface RebuildReason {
    String describe();

    /** Returns whether an input that brought its own delta might have spared the rebuild. */
    default boolean isForWantOfDeltas() {
        return this == Plain.TOO_MUCH
                || (this instanceof Blocked blocked && blocked.obstacle.advice().equals(OperatorRules.TRACK_IT))
                || (this instanceof About about && about.event == Event.INPUT_CHANGED);
    }

    /** The query or its config allows nothing else, whatever has changed. */
    record Blocked(Obstacle obstacle) implements RebuildReason {
        @Override
        public String describe() {
            return obstacle.toString();
        }
    }

    /** Something happened to the input, column or config key that {@code subject} names. */
    record About(Event event, String subject) implements RebuildReason {
        @Override
        public String describe() {
            return event.words.formatted(subject);
        }
    }

    /** Lists what can happen to a named thing. */
    enum Event {
        CONFIG_CHANGED("its config changed: %s"),
        VIEW_CHANGED("the view %s changed"),
        INPUT_ADDED("it now reads %s"),
        INPUT_REMOVED("it no longer reads %s"),
        TRACKING_CHANGED("the changes of %s are now found another way"),
        CURSOR_CHANGED("the cursor of %s changed"),
        COLUMNS_CHANGED("the columns of %s changed"),
        INPUT_GREW("%s has grown beside the other inputs or warehouse.largeInput, which calls for another design"),
        INPUT_SHRANK("%s has shrunk beside the other inputs or warehouse.largeInput, which calls for another design"),
        NO_POSITION("nothing is known of %s yet"),
        INPUT_CHANGED("%s changed"),
        INPUT_REBUILT("%s was rebuilt"),
        UNLOGGED("%s was rebuilt, or written to by something other than its own node"),
        LOG_BROKEN(
                "the triggers of %s have missed changes, as after a truncate, a restore or a time when they were off"),
        SNAPSHOT_GONE("the snapshot of %s that it last read has expired, or the table was made anew"),
        INPUT_RELOADED("%s was emptied or made anew"),
        ROWS_DELETED("rows of %s were deleted behind its cursor"),
        ROWS_LATE("rows of %s were added behind its cursor"),
        ROWS_UPDATED("rows of %s were changed behind its cursor"),
        UNTRACEABLE("rows changed that cannot be traced to a value of %s");

        private final String words;

        Event(String words) {
            this.words = words;
        }

        public RebuildReason of(String subject) {
            return new About(this, subject);
        }
    }

    /** Lists the reasons that need no subject. */
    enum Plain implements RebuildReason {
        REQUESTED("-DfullRefresh"),
        FIRST_BUILD("first build"),
        INTERRUPTED("the last refresh broke off"),
        SQL_CHANGED("its SQL changed"),
        CLOCK_MOVED("it reads the clock in a way that cannot be followed"),
        SETTINGS_CHANGED("a setting of its session changed"),
        HOOK_ADDED("a hook may now write to it"),
        HOOK_REMOVED("a hook may have written to it"),
        READER_ADDED("another dynamic table now reads its changes"),
        READER_REMOVED("no dynamic table reads its changes any more"),
        OWN_COLUMNS_CHANGED("its own columns changed"),
        DESIGN_CHANGED("its refresh has another design, as after a new warehouse.largeInput or a failed refresh"),
        TAMPERED("something else wrote to the table"),
        NOT_AS_LEFT("something else wrote to the table, or the last refresh broke off"),
        NO_AUXILIARY_YET("its auxiliary tables are made for the first time"),
        AUXILIARY_DROPPED("its auxiliary tables are made anew"),
        AUXILIARY_LOST("an auxiliary table was lost"),
        AUXILIARY_ALTERED("something else wrote to an auxiliary table"),
        TOO_MUCH("so much changed that a rebuild is cheaper"),
        CANDIDATES_SPENT("too many of the rows that its limit kept have gone"),
        NOT_REPEATABLE("rows that changed meet others that cannot be computed again just as they were"),
        REACHES_ALL_ROWS("a change reaches every row of a subquery or an outer join"),
        NO_LOOK_UP_COLUMN("it has no column by which to find its rows"),
        ROWS_MISSING("its tables lacked rows that were to be removed");

        private final String words;

        Plain(String words) {
            this.words = words;
        }

        @Override
        public String describe() {
            return words;
        }
    }
}
