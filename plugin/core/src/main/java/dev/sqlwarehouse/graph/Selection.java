package dev.sqlwarehouse.graph;

import java.util.HashSet;
import java.util.Set;

/**
 * Holds what a part of a selector picks.
 *
 * @param taken the nodes that it takes
 * @param pending the tests that read some of those, and are taken only if another part brings the rest of what they read
 */
public record Selection(Set<String> taken, Set<String> pending) {
    Set<String> all() {
        Set<String> all = new HashSet<>(taken);
        all.addAll(pending);
        return all;
    }

    public Selection without(Selection other) {
        Set<String> left = new HashSet<>(taken);
        left.removeAll(other.taken);
        Set<String> stillPending = all();
        stillPending.removeAll(other.all());
        return new Selection(left, stillPending);
    }
}
