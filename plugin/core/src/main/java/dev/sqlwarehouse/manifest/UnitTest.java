package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Sql;
import java.util.List;
import java.util.Optional;

/** Runs a model's SQL on given rows. {@code query} reads each input as the CTE that its {@link Given} names. */
public record UnitTest(NodeInfo info, String modelId, Query query, List<Given> givens, Fixture expected)
        implements Check {
    /** Holds rows in place of an input. They take their types from {@code shape}, a query of the real input. */
    public record Given(String input, String cte, Sql shape, Fixture rows) {}

    /** Holds rows as written, in which a missing column is NULL, or a query that gives them. */
    public record Fixture(Location location, List<Mapping> rows, Optional<String> sql) {}

    @Override
    public Optional<String> owner() {
        return Optional.of(modelId);
    }

    @Override
    public boolean blocks() {
        return true;
    }

    @Override
    public NodeKind kind() {
        return NodeKind.UNIT_TEST;
    }

    @Override
    public List<Query> queries() {
        return List.of(query);
    }
}
