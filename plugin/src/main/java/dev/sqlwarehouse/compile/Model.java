package dev.sqlwarehouse.compile;

import java.util.List;
import java.util.Locale;

/**
 * A SELECT. {@code incrementalQuery} is the same template rendered with {@code is_incremental()} true, and {@code logic}
 * is a fingerprint of both.
 */
public record Model(
        NodeInfo info,
        Storage storage,
        Materialization materialization,
        Query query,
        Query incrementalQuery,
        String logic,
        List<ChangeStream> streams)
        implements Buildable {
    @Override
    public String kind() {
        return materialization instanceof Materialization.Microbatch
                ? "incremental"
                : materialization.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }

    @Override
    public List<Query> queries() {
        return query.equals(incrementalQuery) ? List.of(query) : List.of(query, incrementalQuery);
    }
}
