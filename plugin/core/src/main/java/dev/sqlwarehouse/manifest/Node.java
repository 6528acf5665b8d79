package dev.sqlwarehouse.manifest;

import java.util.List;

/** Something in the graph. */
public sealed interface Node permits Buildable, Source, Check, Exposure {
    NodeInfo info();

    /** What it is. */
    NodeKind kind();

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

    /** Whether a build has work to do for it. */
    default boolean runs() {
        return this instanceof Check || (this instanceof Buildable built && !built.isEphemeral());
    }
}
