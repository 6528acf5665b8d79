package dev.sqlwarehouse.analysis.algebra;

import dev.sqlwarehouse.sql.SqlType;
import java.util.Locale;

/** Represents one aggregate function of a grouping. All but {@link Kind#OTHER} take one slot. */
public record Measure(Slot slot, Kind kind, Term call) {
    /** Says how the results over two sets of rows combine. */
    public enum Kind {
        COUNT,
        SUM,
        MIN,
        MAX,
        OTHER;

        /** Returns the function that computes it as a value of this type. */
        public String function(SqlType type) {
            return type instanceof SqlType.Bool
                    ? (this == MIN ? "bool_and" : "bool_or")
                    : name().toLowerCase(Locale.ROOT);
        }
    }

    public Slot argument() {
        return call.slots().get(0);
    }
}
