package dev.sqlwarehouse.report.site;

import dev.sqlwarehouse.graph.Dag;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the chain of dependent nodes that took longest, which no number of threads would shorten. */
final class CriticalPath {
    private record Chain(String last, Duration took, Optional<Chain> before) {}

    private static final Comparator<Chain> SHORTEST_FIRST =
            Comparator.comparing(Chain::took).thenComparing(Chain::last);

    private CriticalPath() {}

    /** A node without a duration, such as an ephemeral model, links a chain and is not listed. */
    static List<String> of(Dag dag, Map<String, Duration> durations) {
        Map<String, Chain> longestTo = new HashMap<>();
        for (String id : dag.order()) {
            Optional<Chain> before =
                    dag.parentsOf(id).stream().map(longestTo::get).max(SHORTEST_FIRST);
            Duration took =
                    before.map(Chain::took).orElse(Duration.ZERO).plus(durations.getOrDefault(id, Duration.ZERO));
            longestTo.put(id, new Chain(id, took, before));
        }
        Deque<String> path = new ArrayDeque<>();
        for (Optional<Chain> link = longestTo.values().stream().max(SHORTEST_FIRST);
                link.isPresent();
                link = link.get().before()) {
            path.addFirst(link.get().last());
        }
        return path.stream().filter(durations::containsKey).toList();
    }
}
