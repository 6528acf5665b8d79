package dev.sqlwarehouse.graph;

import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Picks nodes by the method that stands before the colon of a selector such as {@code tag:nightly}. */
@FunctionalInterface
public interface SelectorMethod {
    /** Returns the ids that the value after the colon picks. */
    Set<String> pick(String value);

    /** Returns the part of the graph that {@code +} follows from what the value picks. */
    default Dag graphAround(String value, Dag whole) {
        return whole;
    }

    /** Picks by label, with {@code *} and {@code ?} as wildcards. A value that matches no label is refused. */
    static SelectorMethod byLabel(String noun, Supplier<Map<String, Set<String>>> idsByLabel) {
        return new LabelIndex(noun, idsByLabel);
    }
}
