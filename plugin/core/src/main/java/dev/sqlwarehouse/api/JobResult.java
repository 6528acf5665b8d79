package dev.sqlwarehouse.api;

import java.util.List;
import java.util.Optional;

/**
 * Says what a job did.
 *
 * @param nodes the result of each node, in the order in which they ended; of {@code watch} and {@code dev}, the latest of each
 * @param output what a goal such as {@code show}, {@code ls} or {@code plan} printed, unless the job was given a writer for it
 */
public record JobResult(List<NodeResult> nodes, String output) {
    /** Returns the result of the node with this name or id, if the job took it. */
    public Optional<NodeResult> node(String nameOrId) {
        return nodes.stream()
                .filter(node -> node.name().equals(nameOrId) || node.nodeId().equals(nameOrId))
                .findFirst();
    }

    /** Returns the nodes that ended in an error, and the tests that failed. */
    public List<NodeResult> failures() {
        return nodes.stream().filter(node -> node.status().isFailure()).toList();
    }
}
