package dev.sqlwarehouse.lineage;

import dev.sqlwarehouse.analysis.lineage.ColumnId;
import dev.sqlwarehouse.analysis.lineage.Origin;
import dev.sqlwarehouse.analysis.lineage.Projection;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the nodes on a column's way, in either direction. What is unknown is taken to be on it. */
record ColumnReach(Manifest manifest, ColumnLineage lineage) {
    /** Returns the nodes that hold a column that this one is made from. */
    Set<String> upstream(ColumnId start) {
        Set<String> nodes = new HashSet<>();
        Set<ColumnId> seen = new HashSet<>(Set.of(start));
        Deque<ColumnId> open = new ArrayDeque<>(seen);
        while (!open.isEmpty()) {
            ColumnId column = open.remove();
            Origin origin = lineage.originOf(column);
            nodes.add(column.node());
            if (origin.isUnknown()) {
                nodes.addAll(manifest.dag().withAncestors(List.of(column.node()), Integer.MAX_VALUE));
            }
            origin.inputs().stream().filter(seen::add).forEach(open::add);
        }
        return nodes;
    }

    /** Returns the nodes whose values or rows a change of the column may alter, and those whose SQL names it. */
    Set<String> downstream(ColumnId start) {
        Map<String, Set<ColumnId>> changedByNode = new HashMap<>(Map.of(start.node(), Set.of(start)));
        Set<String> whollyChanged = new HashSet<>();
        Set<String> reached = new HashSet<>(Set.of(start.node()));
        for (Node node : manifest.nodes().values()) {
            Set<String> parents = manifest.dag().parentsOf(node.id());
            Set<ColumnId> incoming = new HashSet<>();
            parents.forEach(parent -> incoming.addAll(changedByNode.getOrDefault(parent, Set.of())));
            boolean belowChangedRows = !Collections.disjoint(parents, whollyChanged);
            if (!ColumnLineage.hasColumns(node) || (incoming.isEmpty() && !belowChangedRows)) {
                continue;
            }
            Projection result = lineage.of(node.id());
            if (belowChangedRows || mayRead(result.rows(), incoming) || hasUnknownColumns(result, incoming)) {
                whollyChanged.add(node.id());
                reached.add(node.id());
                continue;
            }
            Set<ColumnId> changed = changedColumns(node.id(), result, incoming);
            changedByNode.put(node.id(), changed);
            if (!changed.isEmpty() || !Collections.disjoint(lineage.namedBy(node.id()), incoming)) {
                reached.add(node.id());
            }
        }
        return reached;
    }

    private static Set<ColumnId> changedColumns(String node, Projection result, Set<ColumnId> incoming) {
        Set<String> candidates = new HashSet<>(result.names());
        incoming.forEach(column -> candidates.add(column.column()));
        Set<ColumnId> changed = new HashSet<>();
        for (String name : candidates) {
            if (result.originOf(name)
                    .filter(origin -> mayRead(origin, incoming))
                    .isPresent()) {
                changed.add(new ColumnId(node, name));
            }
        }
        return changed;
    }

    // Unlisted columns can be followed only where * hands them on under their own names.
    private static boolean hasUnknownColumns(Projection result, Set<ColumnId> incoming) {
        return result.unlisted()
                .filter(origin -> incoming.stream()
                        .anyMatch(column -> origin.apply(column.column()).isUnknown()))
                .isPresent();
    }

    private static boolean mayRead(Origin origin, Set<ColumnId> columns) {
        return origin.isUnknown() || !Collections.disjoint(origin.inputs(), columns);
    }
}
