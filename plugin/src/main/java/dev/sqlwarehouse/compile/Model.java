package dev.sqlwarehouse.compile;

import java.util.List;
import java.util.Locale;

/** A SELECT. {@code incrementalQuery} is the same template rendered with {@code is_incremental()} true. */
public record Model(
        NodeInfo info, Storage storage, Materialization materialization, Query query, Query incrementalQuery)
        implements Buildable {
    @Override
    public String kind() {
        return materialization.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }

    @Override
    public List<Query> queries() {
        return query.equals(incrementalQuery) ? List.of(query) : List.of(query, incrementalQuery);
    }
}
