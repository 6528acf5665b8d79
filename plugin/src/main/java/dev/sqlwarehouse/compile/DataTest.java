package dev.sqlwarehouse.compile;

import java.util.List;
import java.util.Optional;

/**
 * A query for bad rows. {@code owner} is the node whose rows it vouches for: the one that it is declared on, or the only
 * one that it reads. {@code generic} names the kind of test that it was made from.
 */
public record DataTest(NodeInfo info, Query query, Optional<String> owner, Optional<Generic> generic, TestConfig config)
        implements Node {

    /** A generic test's name, and the column that it was declared on. */
    public record Generic(String name, Optional<String> column) {}

    @Override
    public String kind() {
        return "test";
    }

    @Override
    public List<Query> queries() {
        return List.of(query);
    }
}
