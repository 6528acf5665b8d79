package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.sql.Relation;
import java.time.Duration;
import java.util.Optional;

/** Represents a table that the project reads. */
public record Source(
        NodeInfo info,
        String sourceName,
        Relation relation,
        Tracking tracking,
        Optional<String> cursor,
        Optional<Freshness> freshness)
        implements Node {

    /** Says how its changes are found. With {@code APPEND_ONLY} the user promises that no row is ever changed. */
    public enum Tracking {
        COMPARE,
        APPEND_ONLY,
        TRIGGERS
    }

    public boolean appendOnly() {
        return tracking == Tracking.APPEND_ONLY;
    }

    /** Says how old the newest row that passes {@code filter} may be. */
    public record Freshness(
            Optional<String> loadedAt, Optional<Duration> warnAfter, Optional<Duration> errorAfter, String filter) {}

    @Override
    public NodeKind kind() {
        return NodeKind.SOURCE;
    }

    @Override
    public String name() {
        return sourceName + "." + info.name();
    }
}
