package dev.sqlwarehouse.manifest;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.TablesRead;
import dev.sqlwarehouse.analysis.effects.Effect;
import dev.sqlwarehouse.graph.Dag;
import dev.sqlwarehouse.manifest.artifact.Provenance;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Holds a compiled project. Nodes are in an order that has each after its parents.
 *
 * @param namesComputedWith the ids of the relations with whose names a template did something other than print them
 */
public record Manifest(
        String project,
        Map<String, Node> nodes,
        Dag dag,
        List<Hook> onRunStart,
        List<Hook> onRunEnd,
        Set<String> namesComputedWith,
        SecondRenderings secondRenderings,
        Provenance provenance) {
    public Node node(String id) {
        return requireNonNull(nodes.get(id), id);
    }

    public <N extends Node> List<N> all(Class<N> type) {
        return nodes.values().stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Returns this project with these nodes in place of those that have their ids. */
    public Manifest with(Collection<Node> others) {
        Map<String, Node> all = new LinkedHashMap<>(nodes);
        others.forEach(node -> all.put(node.id(), node));
        return new Manifest(
                project,
                Collections.unmodifiableMap(all),
                dag,
                onRunStart,
                onRunEnd,
                namesComputedWith,
                secondRenderings,
                provenance);
    }

    /** Returns the nodes with these ids, in order. */
    public List<Node> inOrder(Set<String> ids) {
        return nodes.values().stream().filter(node -> ids.contains(node.id())).toList();
    }

    public List<Pipe> pipesOf(Source source) {
        return dag.parentsOf(source.id()).stream()
                .flatMap(id -> node(id) instanceof Pipe pipe ? Stream.of(pipe) : Stream.empty())
                .toList();
    }

    /** Returns the relations that these nodes write, tests' kept failures included. */
    public List<Relation> written(Set<String> ids) {
        return Stream.concat(
                        stored(ids).stream().map(Buildable::relation),
                        all(DataTest.class).stream()
                                .filter(test -> ids.contains(test.id()))
                                .flatMap(test -> test.failures().stream()))
                .toList();
    }

    /** Returns those of the nodes that own a relation in the database, in order. */
    public List<Buildable> stored(Set<String> ids) {
        return all(Buildable.class).stream()
                .filter(node -> ids.contains(node.id()) && !node.isEphemeral())
                .toList();
    }

    /** Returns the nodes whose relations this node reads or waits for, ephemeral models looked through. */
    public List<Node> inputsOf(Node node) {
        return inputsAndEphemeralsOf(node).stream()
                .filter(input -> input.kind() != NodeKind.EPHEMERAL)
                .toList();
    }

    public List<Node> inputsAndEphemeralsOf(Node node) {
        Set<String> seen = new LinkedHashSet<>(parentsOf(node));
        for (Deque<String> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
            Node parent = node(open.remove());
            if (parent.kind() == NodeKind.EPHEMERAL) {
                parentsOf(parent).stream().filter(seen::add).forEach(open::add);
            }
        }
        return seen.stream().map(this::node).toList();
    }

    /** Returns the nodes that its template asked for, and those whose tables its SQL names directly. */
    private Set<String> parentsOf(Node node) {
        Set<String> parents = new LinkedHashSet<>(node.info().parents());
        if (node instanceof Buildable && nodes.containsKey(node.id())) {
            parents.addAll(dag.parentsOf(node.id()));
        }
        return parents;
    }

    /** Tells of a hook whether it may bear on the node's rows. One that runs before the query may also do so through what that reads. */
    public Predicate<Hook> shapesRowsOf(Buildable node, boolean beforeQuery) {
        return hook -> hook.mayShape(node.relation(), namesReadBy(node, beforeQuery));
    }

    /** Returns what the hooks that write to a node may read, and if asked its queries, also through the project's views. */
    private Set<String> namesReadBy(Buildable node, boolean withQueries) {
        Set<String> names = new HashSet<>();
        node.storage()
                .allHooks()
                .filter(hook ->
                        hook.effects().writes(node.relation()) || hook.effects().has(Effect.Kind.DEFINES_TEMPORARY))
                .forEach(hook -> names.addAll(TablesRead.objectNames(hook.sql().text())));
        if (!withQueries) {
            return names;
        }
        node.queries().forEach(query -> names.addAll(TablesRead.objectNames(query.text())));
        inputsOf(node).stream()
                .filter(input -> input.kind() == NodeKind.VIEW)
                .flatMap(view -> dag.withAncestors(List.of(view.id()), Integer.MAX_VALUE).stream())
                .distinct()
                .map(this::node)
                .filter(above -> above.kind() == NodeKind.VIEW)
                .forEach(view -> names.addAll(
                        TablesRead.objectNames(view.queries().get(0).text())));
        return names;
    }
}
