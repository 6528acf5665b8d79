package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.Storage;
import java.util.List;

/**
 * Represents a SELECT. {@code incrementalQuery} is the same template rendered with {@code is_incremental()} true, and {@code
 * logic} stands for both.
 */
public record Model(
        NodeInfo info,
        Storage storage,
        Materialization materialization,
        Query query,
        Query incrementalQuery,
        Definition logic,
        List<ChangeStream> streams)
        implements Buildable {
    @Override
    public NodeKind kind() {
        if (materialization instanceof Materialization.View) {
            return NodeKind.VIEW;
        }
        if (materialization instanceof Materialization.Table) {
            return NodeKind.TABLE;
        }
        if (materialization instanceof Materialization.Scripted) {
            return NodeKind.SCRIPTED;
        }
        if (materialization instanceof Materialization.Ephemeral) {
            return NodeKind.EPHEMERAL;
        }
        return materialization instanceof Materialization.Dynamic ? NodeKind.DYNAMIC : NodeKind.INCREMENTAL;
    }

    @Override
    public List<Query> queries() {
        return query.text().equals(incrementalQuery.text()) ? List.of(query) : List.of(query, incrementalQuery);
    }

    public Model withQueries(Query full, Query incremental) {
        return new Model(info, storage, materialization, full, incremental, logic, streams);
    }
}
