package dev.sqlwarehouse.change;

import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.state.RunHistory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Finds the nodes that a change has yet to get through, although their own SQL and config are as they were last built. */
public final class UnfinishedChanges {
    private UnfinishedChanges() {}

    /** {@code changes} has the run in which each node's definition last changed. */
    public static Set<String> of(Manifest manifest, RunHistory history, Map<String, Long> changes) {
        Map<String, Long> latestAbove = new HashMap<>();
        Set<String> unfinished = new HashSet<>();
        for (Node node : manifest.nodes().values()) {
            long above = manifest.dag().parentsOf(node.id()).stream()
                    .mapToLong(
                            parent -> Math.max(latestAbove.getOrDefault(parent, 0L), changes.getOrDefault(parent, 0L)))
                    .max()
                    .orElse(0);
            latestAbove.put(node.id(), above);
            if (node.runs()
                    && history.lastSuccessfulRun(node.id()) < Math.max(above, changes.getOrDefault(node.id(), 0L))) {
                unfinished.add(node.id());
                boolean failed = history.latest(node.id())
                        .filter(entry -> entry.status().isFailure())
                        .isPresent();
                if (node instanceof Check test && failed) {
                    test.owner().filter(owner -> manifest.node(owner).runs()).ifPresent(unfinished::add);
                }
            }
        }
        return unfinished;
    }
}
