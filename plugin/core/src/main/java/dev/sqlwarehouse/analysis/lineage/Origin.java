package dev.sqlwarehouse.analysis.lineage;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Says where a value comes from. An unknown origin may have more inputs than it lists.
 *
 * @param logic a digest of the way from the inputs to the value, for {@link QueryTracer#traceLogic}; it is never stored
 */
public record Origin(Kind kind, Set<ColumnId> inputs, long logic) {
    public static final Origin NO_COLUMN = new Origin(Kind.COMPUTED, Set.of(), 1);
    public static final Origin UNKNOWN = new Origin(Kind.UNKNOWN, Set.of(), 2);

    /** Ranks the claims about an origin from the strongest to the weakest. */
    public enum Kind {
        COPIED,
        COMPUTED,
        UNKNOWN
    }

    public static Origin copyOf(String node, String column) {
        return new Origin(Kind.COPIED, Set.of(new ColumnId(node, column)), 0);
    }

    public static Origin computedFrom(Collection<Origin> parts) {
        return parts.stream().reduce(NO_COLUMN, Origin::or);
    }

    /** Returns a value that comes from either origin, as in a union. */
    public Origin or(Origin other) {
        Set<ColumnId> both = new HashSet<>(inputs);
        both.addAll(other.inputs);
        return new Origin(kind.compareTo(other.kind) >= 0 ? kind : other.kind, both, mix(logic, other.logic));
    }

    /** Returns the origin of a value that these words make from this one. */
    public Origin through(String words) {
        return new Origin(kind, inputs, mix(logic, words));
    }

    public Origin computed() {
        return or(NO_COLUMN);
    }

    public boolean isUnknown() {
        return kind == Kind.UNKNOWN;
    }

    boolean hasInputsOf(Origin other) {
        return kind == other.kind && inputs.equals(other.inputs);
    }

    /** Returns a digest of two others, in their order. */
    public static long mix(long one, long other) {
        return new SplittableRandom(new SplittableRandom(one).nextLong() + other).nextLong();
    }

    public static long mix(long digest, String text) {
        return text.chars().asLongStream().reduce(mix(digest, text.length()), Origin::mix);
    }
}
