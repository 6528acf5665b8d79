package dev.sqlwarehouse.report.site;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.lineage.ColumnLineage;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.state.RunHistory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds what the database adds to the site. It has no history if it could not be reached. */
record WarehouseFacts(
        Map<String, List<Column>> columnsByNode, Optional<RunHistory> history, Optional<StaleMarks> marks) {
    static final WarehouseFacts UNREACHABLE = new WarehouseFacts(Map.of(), Optional.empty(), Optional.empty());

    static WarehouseFacts read(Session session, Manifest manifest, WarehouseState warehouse) {
        Map<String, List<Column>> columns = new HashMap<>();
        for (Node node : manifest.nodes().values()) {
            boolean unbuilt = node instanceof Buildable built
                    && (built.isEphemeral() ? built.queries().get(0).provisional() : warehouse.isMissing(built));
            if (ColumnLineage.hasColumns(node) && !unbuilt) {
                describe(session, node).ifPresent(found -> columns.put(node.id(), found));
            }
        }
        return new WarehouseFacts(
                columns, Optional.of(warehouse.history()), Optional.of(new StaleMarks(manifest, warehouse, session)));
    }

    // A source may be absent, and a view may have lost what it reads.
    private static Optional<List<Column>> describe(Session session, Node node) {
        try {
            return Optional.of(session.describe("select * from " + rowsOf(node, session.dialect())));
        } catch (DatabaseException failure) {
            failure.rethrowUnlessRejected();
            return Optional.empty();
        }
    }

    /** Returns the node's rows, as an item of a FROM clause. */
    static String rowsOf(Node node, Dialect dialect) {
        if (node instanceof Source source) {
            return dialect.name(source.relation());
        }
        var built = (Buildable) node;
        return built.isEphemeral()
                ? SqlText.nested(built.queries().get(0).text()) + " as " + dialect.quote(built.name())
                : dialect.name(built.relation());
    }

    /** Returns whether the node, or one above it, has been edited since it was built. */
    boolean isBehind(Node node, Manifest manifest) {
        return history.filter(runs -> manifest.dag().withAncestors(List.of(node.id()), Integer.MAX_VALUE).stream()
                        .anyMatch(id -> runs.lastSuccess(id).isPresent() && !runs.isCurrent(manifest.node(id))))
                .isPresent();
    }

    /** Returns what the site lacks for want of a database, in a sentence that may be empty. */
    String lack() {
        if (history.isEmpty()) {
            return "The database could not be reached, so there are no stored types, results, timings or chart data.";
        }
        return history.get().lastRun().entries().isEmpty()
                ? "Nothing has been built yet, so there are no results or timings. Run the goal build first."
                : "";
    }
}
