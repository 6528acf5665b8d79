package dev.sqlwarehouse.analysis.lineage;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** Where a value comes from. An unknown origin may have more inputs than it lists. */
public record Origin(Kind kind, Set<ColumnId> inputs) {
    public static final Origin NO_COLUMN = new Origin(Kind.COMPUTED, Set.of());
    public static final Origin UNKNOWN = new Origin(Kind.UNKNOWN, Set.of());

    /** From the strongest claim to the weakest. */
    public enum Kind {
        COPIED,
        COMPUTED,
        UNKNOWN
    }

    public static Origin copyOf(String node, String column) {
        return new Origin(Kind.COPIED, Set.of(new ColumnId(node, column)));
    }

    public static Origin computedFrom(Collection<Origin> parts) {
        return parts.stream().reduce(NO_COLUMN, Origin::or);
    }

    /** A value that comes from either origin, as in a union. */
    public Origin or(Origin other) {
        Set<ColumnId> both = new HashSet<>(inputs);
        both.addAll(other.inputs);
        return new Origin(kind.compareTo(other.kind) >= 0 ? kind : other.kind, both);
    }

    public Origin computed() {
        return or(NO_COLUMN);
    }

    public boolean isUnknown() {
        return kind == Kind.UNKNOWN;
    }
}
