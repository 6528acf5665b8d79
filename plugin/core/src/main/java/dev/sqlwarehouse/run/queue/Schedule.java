package dev.sqlwarehouse.run.queue;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.graph.Dag;
import dev.sqlwarehouse.graph.Dag.Edge;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Manifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Holds the order of a run. A node waits for its parents in {@code order}, and is skipped if one of those in {@code needs}
 * fails. {@code ownTests} are the tests that read a node's new rows before they are published.
 */
public record Schedule(Dag order, Dag needs, Map<String, List<Check>> ownTests) {
    public static Schedule inGraphOrder(Manifest manifest) {
        return new Schedule(manifest.dag(), manifest.dag(), Map.of());
    }

    public static Schedule unordered(Manifest manifest) {
        var apart = new Dag(manifest.nodes().keySet().stream().collect(toMap(id -> id, id -> Set.<String>of())));
        return new Schedule(apart, apart, Map.of());
    }

    public static Schedule of(Manifest manifest, Set<String> selected) {
        Dag dag = manifest.dag();
        // Where only tests run, there is nothing for them to hold back.
        boolean builds = selected.stream().anyMatch(id -> !(manifest.node(id) instanceof Check));
        List<Check> blocking = manifest.all(Check.class).stream()
                .filter(test -> builds && selected.contains(test.id()) && test.blocks())
                .toList();
        List<Check> owned = blocking.stream()
                .filter(test -> test.owner().filter(selected::contains).isPresent())
                // A script publishes as it goes, and one that tests may write, so neither fits into another's build.
                .filter(test -> Stream.of(test.id(), test.owner().orElseThrow())
                        .noneMatch(manifest.secondRenderings().scripts()::containsKey))
                .toList();
        // A test of a relationship also reads another node, which should therefore be built first.
        Set<Edge> othersFirst = new HashSet<>(
                dag.acyclicAmong(owned.stream().flatMap(Schedule::othersFirst).toList()));
        Map<String, List<Check>> ownTests = owned.stream()
                .filter(test -> othersFirst(test).allMatch(othersFirst::contains))
                .collect(groupingBy(test -> test.owner().orElseThrow()));

        Map<String, List<String>> readers = new HashMap<>();
        Function<String, List<String>> readersOf = id -> readers.computeIfAbsent(
                id,
                parent -> dag.childrenOf(parent).stream()
                        .filter(child -> !(manifest.node(child) instanceof Check))
                        .toList());
        List<Edge> gates = new ArrayList<>();
        List<Edge> gatesThatMayLoop = new ArrayList<>();
        for (Check test : blocking) {
            Set<String> parents = test.info().parents();
            for (String guarded : test.owner().map(Set::of).orElse(parents)) {
                readersOf
                        .apply(guarded)
                        .forEach(reader ->
                                (parents.size() == 1 ? gates : gatesThatMayLoop).add(new Edge(test.id(), reader)));
            }
        }
        Dag ordered = dag.with(othersFirst).with(gates);
        List<Edge> safe = ordered.acyclicAmong(gatesThatMayLoop);
        gates.addAll(safe);
        return new Schedule(ordered.with(safe), dag.with(gates), ownTests);
    }

    private static Stream<Edge> othersFirst(Check test) {
        String owner = test.owner().orElseThrow();
        return test.info().parents().stream()
                .filter(parent -> !parent.equals(owner))
                .map(parent -> new Edge(parent, owner));
    }
}
