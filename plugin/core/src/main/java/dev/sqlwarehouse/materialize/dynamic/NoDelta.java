package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.refresh.RebuildReason;

/** Ends the derivation of a delta that cannot be worked out, or only at more cost than all the operator's rows. */
final class NoDelta extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient RebuildReason reason;

    NoDelta(RebuildReason reason) {
        super(null, null, false, false);
        this.reason = reason;
    }

    RebuildReason reason() {
        return reason;
    }
}
