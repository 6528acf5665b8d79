package dev.sqlwarehouse.compile;

import java.util.List;

/** The history of a query's rows, as a slowly changing dimension of type 2. */
public record Snapshot(NodeInfo info, Storage storage, SnapshotConfig config, Query query) implements Buildable {
    @Override
    public String kind() {
        return "snapshot";
    }

    @Override
    public List<Query> queries() {
        return List.of(query);
    }
}
