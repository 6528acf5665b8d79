package dev.sqlwarehouse.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Holds a directed graph of node ids. Every operation is linear in its size, and none recurses. */
public final class Dag {
    /** Says {@code parent} comes before {@code child}. */
    public record Edge(String parent, String child) {}

    private final Map<String, Set<String>> parents = new LinkedHashMap<>();
    private final Map<String, Set<String>> children = new LinkedHashMap<>();

    /** Parents that are not themselves keys are left out. */
    public Dag(Map<String, ? extends Collection<String>> parentsById) {
        for (String id : parentsById.keySet()) {
            parents.put(id, new LinkedHashSet<>());
            children.put(id, new LinkedHashSet<>());
        }
        parentsById.forEach((id, own) -> own.forEach(parent -> link(new Edge(parent, id))));
    }

    private void link(Edge edge) {
        if (parents.containsKey(edge.parent())) {
            requireNonNull(parents.get(edge.child())).add(edge.parent());
            requireNonNull(children.get(edge.parent())).add(edge.child());
        }
    }

    public Set<String> ids() {
        return Collections.unmodifiableSet(parents.keySet());
    }

    public Set<String> parentsOf(String id) {
        return Collections.unmodifiableSet(requireNonNull(parents.get(id), id));
    }

    public Set<String> childrenOf(String id) {
        return Collections.unmodifiableSet(requireNonNull(children.get(id), id));
    }

    /** Returns the nodes and their ancestors, at most {@code depth} edges away. */
    public Set<String> withAncestors(Collection<String> ids, int depth) {
        return reach(ids, depth, this::parentsOf);
    }

    public Set<String> withDescendants(Collection<String> ids, int depth) {
        return reach(ids, depth, this::childrenOf);
    }

    public Dag with(Collection<Edge> edges) {
        var larger = new Dag(parents);
        edges.forEach(larger::link);
        return larger;
    }

    /** Returns those of the edges that can be added together without closing a cycle. */
    public List<Edge> acyclicAmong(Collection<Edge> edges) {
        Map<String, String> component = with(edges).components();
        return edges.stream()
                .filter(edge -> !Objects.equals(component.get(edge.parent()), component.get(edge.child())))
                .toList();
    }

    /** Returns every node after its parents, and otherwise in the order given. */
    public List<String> order() {
        List<String> finished = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        Deque<Map.Entry<String, Iterator<String>>> path = new ArrayDeque<>();
        for (String root : ids()) {
            if (seen.add(root)) {
                path.push(Map.entry(root, parentsOf(root).iterator()));
            }
            while (!path.isEmpty()) {
                Iterator<String> unvisited = path.element().getValue();
                if (!unvisited.hasNext()) {
                    finished.add(path.pop().getKey());
                    continue;
                }
                String parent = unvisited.next();
                if (seen.add(parent)) {
                    path.push(Map.entry(parent, parentsOf(parent).iterator()));
                }
            }
        }
        return finished;
    }

    /** Returns one cycle from each knot of the graph, as a path from child to parent that ends where it starts. */
    public List<List<String>> cycles() {
        Map<String, String> component = components();
        List<List<String>> cycles = new ArrayList<>();
        for (String root : new TreeSet<>(component.values())) {
            Set<String> path = new LinkedHashSet<>();
            Optional<String> next = Optional.of(root);
            while (next.isPresent() && path.add(next.get())) {
                next = parentsOf(next.get()).stream()
                        .filter(parent -> root.equals(component.get(parent)))
                        .findFirst();
            }
            next.ifPresent(repeated ->
                    cycles.add(Stream.concat(path.stream().dropWhile(id -> !id.equals(repeated)), Stream.of(repeated))
                            .toList()));
        }
        return cycles;
    }

    // Kosaraju's algorithm; a strongly connected component is named by one of its nodes.
    private Map<String, String> components() {
        Map<String, String> component = new HashMap<>();
        List<String> roots = order();
        Collections.reverse(roots);
        for (String root : roots) {
            Deque<String> open = new ArrayDeque<>(List.of(root));
            while (!open.isEmpty()) {
                String id = open.pop();
                if (component.putIfAbsent(id, root) == null) {
                    open.addAll(childrenOf(id));
                }
            }
        }
        return component;
    }

    private static Set<String> reach(Collection<String> start, int depth, Function<String, Set<String>> neighbours) {
        Set<String> reached = new LinkedHashSet<>(start);
        List<String> frontier = List.copyOf(reached);
        for (int step = 0; step < depth && !frontier.isEmpty(); step++) {
            List<String> next = new ArrayList<>();
            frontier.forEach(
                    id -> neighbours.apply(id).stream().filter(reached::add).forEach(next::add));
            frontier = next;
        }
        return reached;
    }
}
