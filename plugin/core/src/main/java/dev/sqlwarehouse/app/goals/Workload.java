package dev.sqlwarehouse.app.goals;

import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.run.WarehouseState;
import java.util.List;
import java.util.Set;

/** Holds the nodes that a goal will work on. Those that are {@code deferred} belong to another warehouse, and are never built. */
public record Workload(Manifest manifest, Set<String> ids, Set<String> deferred) {

    List<Node> nodes() {
        return manifest.inOrder(ids);
    }

    List<Buildable> missingAncestors(WarehouseState warehouse) {
        return manifest.stored(manifest.dag().withAncestors(ids, Integer.MAX_VALUE)).stream()
                .filter(node -> !ids.contains(node.id()) && !deferred.contains(node.id()) && warehouse.isMissing(node))
                .toList();
    }
}
