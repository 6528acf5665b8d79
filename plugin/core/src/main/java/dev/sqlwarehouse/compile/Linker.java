package dev.sqlwarehouse.compile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.graph.Dag;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.StartStatement;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.project.pipe.PipeDefinition;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Joins compiled nodes into a graph, and refuses what cannot be built together. */
record Linker(CompileSettings settings, Map<String, Set<String>> settledParents, Problems problems) {
    Manifest link(
            List<Node> nodes,
            List<Hook> onRunStart,
            List<Hook> onRunEnd,
            Set<String> namesComputedWith,
            SecondRenderings secondRenderings) {
        Map<String, Node> byId = new LinkedHashMap<>();
        for (Node node : nodes) {
            Node earlier = byId.put(node.id(), node);
            if (earlier != null) {
                problems.add(
                        node.info().location(),
                        "the name '" + node.name() + "' is already taken at "
                                + earlier.info().location(),
                        "rename one");
            }
        }
        Map<Relation, List<Buildable>> builders = builders(nodes);
        Map<String, Set<String>> parents = new LinkedHashMap<>();
        for (Node node : nodes) {
            parents.put(
                    node.id(),
                    node instanceof Source source
                            ? fillers(source, builders)
                            : node.info().parents());
        }
        List<PipeDefinition> pipes = nodes.stream()
                .filter(Pipe.class::isInstance)
                .map(pipe -> ((Pipe) pipe).definition())
                .toList();
        pipes.forEach(pipe -> problems.check(() -> pipe.refusePurgingFilesOf(pipes)));
        checkExports(nodes);
        var declared = new Dag(parents);
        declared.cycles()
                .forEach(cycle -> refuseCycle(
                        cycle.stream().map(id -> requireNonNull(byId.get(id))).toList()));
        Dag dag = new HiddenReferences(byId, StartStatement.of(onRunStart), settings, problems)
                .addTo(declared, settledParents);
        Map<String, Node> ordered = new LinkedHashMap<>();
        dag.order().forEach(id -> ordered.put(id, requireNonNull(byId.get(id))));
        return new Manifest(
                settings.project(),
                Collections.unmodifiableMap(ordered),
                dag,
                onRunStart,
                onRunEnd,
                Set.copyOf(namesComputedWith),
                secondRenderings,
                settings.conventions().provenance());
    }

    private Set<String> fillers(Source source, Map<Relation, List<Buildable>> builders) {
        List<Buildable> fillers = builders.getOrDefault(settings.dialect().identity(source.relation()), List.of());
        if (source.appendOnly() && source.cursor().isEmpty() && fillers.stream().noneMatch(Linker::appends)) {
            problems.add(
                    source.info().config().locationOf("change_tracking"),
                    "append_only needs a cursor, since no pipe appends to " + source.name(),
                    "add cursor: COLUMN, a column that grows in commit order");
        }
        return fillers.stream().map(Node::id).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Map<Relation, List<Buildable>> builders(List<Node> nodes) {
        Map<Relation, List<Buildable>> builders = new HashMap<>();
        for (Node node : nodes) {
            if (node instanceof Buildable buildable && !buildable.isEphemeral()) {
                List<Buildable> sharing = builders.computeIfAbsent(
                        settings.dialect().identity(buildable.relation()), unused -> new ArrayList<>());
                sharing.add(buildable);
                Buildable earlier = sharing.get(0);
                if (sharing.size() > 1 && !(appends(earlier) && appends(buildable))) {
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

    private void checkExports(List<Node> nodes) {
        Map<String, Node> byPath = new HashMap<>();
        for (Node node : nodes) {
            node.info().config().export().ifPresent(export -> {
                Node earlier = byPath.putIfAbsent(export.path().replaceFirst("^(\\./)+", ""), node);
                if (node.kind() == NodeKind.EPHEMERAL) {
                    problems.add(export.location(), "an ephemeral model has no rows to export", "make it a view");
                } else if (earlier != null) {
                    problems.add(
                            export.location(),
                            earlier.name() + " and " + node.name() + " both export to " + export.path(),
                            "give each a file of its own");
                }
            });
        }
    }

    private static boolean appends(Buildable node) {
        return node instanceof Pipe pipe && !pipe.isMirror();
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
