package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.manifest.config.TestConfig;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Optional;

/** Holds a query for bad rows, which {@code failures} keeps where asked. */
public record DataTest(
        NodeInfo info,
        Query query,
        Optional<String> owner,
        Optional<Generic> generic,
        TestConfig config,
        Optional<Relation> failures)
        implements Check {

    /** Names the test that compares a count with the last build's. Its query gives the count, then the percentage that it may drop by. */
    public static final String ROW_COUNT_DROP = "row_count_drop";

    /** Holds a generic test's name, the column that it was declared on, and its arguments as written. */
    public record Generic(String name, Optional<String> column, Mapping arguments, boolean builtIn) {}

    @Override
    public NodeKind kind() {
        return NodeKind.TEST;
    }

    @Override
    public boolean blocks() {
        return config.blocks();
    }

    public boolean comparesRowCounts() {
        return generic.filter(test -> test.builtIn() && test.name().equals(ROW_COUNT_DROP))
                .isPresent();
    }

    @Override
    public List<Query> queries() {
        return List.of(query);
    }

    public DataTest withQuery(Query other) {
        return new DataTest(info, other, owner, generic, config, failures);
    }
}
