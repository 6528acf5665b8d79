package dev.sqlwarehouse.manifest;

import java.util.List;

/** Represents anything in the graph. */
public sealed interface Node permits Buildable, Source, Check, Exposure {
    NodeInfo info();

    NodeKind kind();

    default String id() {
        return info().id();
    }

    default String name() {
        return info().name();
    }

    /** Returns the queries that it runs. The first builds it from nothing. */
    default List<Query> queries() {
        return List.of();
    }

    /** Returns whether a build has work to do for it. */
    default boolean runs() {
        return this instanceof Check || (this instanceof Buildable built && !built.isEphemeral());
    }
}
