package dev.sqlwarehouse.change;

import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.state.NodeLogic;
import java.util.Optional;
import java.util.Set;

/**
 * Says how a node differs from its last build.
 *
 * @param before empty for a new node, and where no record was kept
 * @param rows whether it may have other rows, and so any value may differ
 * @param columns those that came, went, or are made another way
 * @param causes the ids of the changed nodes above it that reach it
 */
public record Change(
        Buildable node,
        Kind kind,
        Optional<NodeLogic> before,
        NodeLogic now,
        boolean rows,
        Set<String> columns,
        Set<String> causes) {
    /** Says why it differs. */
    public enum Kind {
        NEW,
        CHANGED,
        /** It is as it was, but reads something that differs. */
        REACHED,
        /** An earlier change, its own or one above it, has not yet been built with its tests passing. */
        UNFINISHED
    }

    public boolean altersValues() {
        return rows || !columns.isEmpty();
    }
}
