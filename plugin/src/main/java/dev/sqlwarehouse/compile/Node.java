package dev.sqlwarehouse.compile;

import java.util.List;

/** Something in the graph. */
public sealed interface Node permits Buildable, Source, Check {
    NodeInfo info();

    /** The word for it on the console, such as "view" or "snapshot". */
    String kind();

    default String id() {
        return info().id();
    }

    default String name() {
        return info().name();
    }

    /** The queries that it runs. The first builds it from nothing. */
    default List<Query> queries() {
        return List.of();
    }
}
