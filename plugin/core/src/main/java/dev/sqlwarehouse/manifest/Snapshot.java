package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.manifest.config.Storage;
import java.util.List;

/** Represents the history of a query's rows, as a slowly changing dimension of type 2. */
public record Snapshot(NodeInfo info, Storage storage, SnapshotConfig config, Query query) implements Buildable {
    @Override
    public NodeKind kind() {
        return NodeKind.SNAPSHOT;
    }

    @Override
    public List<Query> queries() {
        return List.of(query);
    }
}
