package dev.sqlwarehouse.compile;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.graph.Dag;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A compiled project. Nodes are in an order that has each after its parents. */
public record Manifest(String project, Map<String, Node> nodes, Dag dag) {
    public Node node(String id) {
        return requireNonNull(nodes.get(id), id);
    }

    public <N extends Node> List<N> all(Class<N> type) {
        return nodes.values().stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** The nodes with these ids, in order. */
    public List<Node> inOrder(Set<String> ids) {
        return nodes.values().stream().filter(node -> ids.contains(node.id())).toList();
    }

    /** Those of the nodes that own a relation in the database, in order. */
    public List<Buildable> stored(Set<String> ids) {
        return all(Buildable.class).stream()
                .filter(node -> ids.contains(node.id()) && !node.isEphemeral())
                .toList();
    }
}
