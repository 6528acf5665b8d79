package dev.sqlwarehouse.compile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.graph.Dag;
import dev.sqlwarehouse.sql.Relation;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Joins compiled nodes into a graph, and refuses what cannot be built together. */
record Linker(CompileSettings settings, Problems problems) {
    Manifest link(List<Node> nodes) {
        Map<String, Node> byId = new LinkedHashMap<>();
        nodes.forEach(node -> byId.put(node.id(), node));
        Map<Relation, Buildable> builders = builders(nodes);
        Map<String, Set<String>> parents = new LinkedHashMap<>();
        for (Node node : nodes) {
            Buildable filler = node instanceof Source source
                    ? builders.get(settings.dialect().identity(source.relation()))
                    : null;
            parents.put(node.id(), filler == null ? node.info().parents() : Set.of(filler.id()));
        }
        var dag = new Dag(parents);
        dag.cycles()
                .forEach(cycle -> refuseCycle(
                        cycle.stream().map(id -> requireNonNull(byId.get(id))).toList()));
        Map<String, Node> ordered = new LinkedHashMap<>();
        dag.order().forEach(id -> ordered.put(id, requireNonNull(byId.get(id))));
        return new Manifest(settings.project(), Collections.unmodifiableMap(ordered), dag);
    }

    private Map<Relation, Buildable> builders(List<Node> nodes) {
        Map<Relation, Buildable> builders = new HashMap<>();
        for (Node node : nodes) {
            if (node instanceof Buildable buildable && !buildable.isEphemeral()) {
                Buildable earlier = builders.putIfAbsent(settings.dialect().identity(buildable.relation()), buildable);
                if (earlier != null) {
                    problems.add(
                            node.info().location(),
                            "this would build " + buildable.relation() + ", as "
                                    + earlier.info().location() + " does",
                            "give one of them another name, alias or schema");
                }
            }
        }
        return builders;
    }

    private void refuseCycle(List<Node> cycle) {
        Node first = cycle.get(0);
        String next = cycle.get(1).info().name();
        Location location = first.queries().stream()
                .findFirst()
                .map(query -> query.template().locateArgument(next))
                .orElse(first.info().location());
        problems.add(
                location,
                "there is a cycle: " + cycle.stream().map(Node::name).collect(joining(" -> ")),
                cycle.size() == 2 ? "an incremental model reads itself as ${this}" : "remove one of these references");
    }
}
