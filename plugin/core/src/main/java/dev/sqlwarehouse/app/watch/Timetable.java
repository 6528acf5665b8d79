package dev.sqlwarehouse.app.watch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.config.Cadence;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Says which of the watched nodes are due. It starts no node that is still running, and one thread uses it. */
final class Timetable {
    static final Duration USUAL_INTERVAL = Duration.ofSeconds(60);

    /** Nodes that started together wait this long for each other, so that a short interval does not pull them apart. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Map<String, Instant> dueAt = new HashMap<>();
    private final Map<String, Batch> runningIn = new HashMap<>();

    /** Holds nodes that go through one run, and those of them that have yet to finish. */
    static final class Batch {
        private final List<Node> nodes;
        private final Instant start;
        private final Set<String> unfinished;

        private Batch(List<Node> nodes, Instant start) {
            this.nodes = nodes;
            this.start = start;
            this.unfinished = nodes.stream().map(Node::id).collect(Collectors.toCollection(HashSet::new));
        }

        List<Node> nodes() {
            return nodes;
        }
    }

    /** A cron node is not due at the start unless it has missed a time since its last success. */
    void resume(Node node, Instant lastSuccess, ZoneId zone) {
        if (node.info().config().cadence().orElse(null) instanceof Cadence.Cron cron) {
            dueAt.put(node.id(), cron.nextAfter(lastSuccess, zone));
        }
    }

    /** Returns the nodes that are due, as batches that have nothing to wait for in each other. */
    List<Batch> take(Manifest manifest, List<Node> watched, Instant now, ZoneId zone) {
        dueAt.keySet().retainAll(watched.stream().map(Node::id).collect(toSet()));
        watched.forEach(node -> dueAt.putIfAbsent(node.id(), now));
        Set<String> own =
                dueAt.keySet().stream().filter(id -> !startOf(id).isAfter(now)).collect(toSet());
        Set<String> below = manifest.dag().withDescendants(own, Integer.MAX_VALUE);
        List<Node> due = new ArrayList<>();
        for (Node node : watched) {
            // A node without an interval of its own also runs whenever something above it does.
            if (own.contains(node.id())
                    || (below.contains(node.id())
                            && node.info().config().cadence().isEmpty())) {
                boolean busy = isRunning(node.id());
                dueAt.put(node.id(), busy ? now : cadenceOf(node).nextAfter(now, zone));
                if (!busy) {
                    due.add(node);
                }
            }
        }
        List<Batch> batches = apart(manifest, due).stream()
                .map(nodes -> new Batch(nodes, now))
                .toList();
        batches.forEach(batch -> batch.nodes.forEach(node -> runningIn.put(node.id(), batch)));
        return batches;
    }

    private static Cadence cadenceOf(Node node) {
        return node.info().config().cadence().orElse(new Cadence.Interval(USUAL_INTERVAL));
    }

    /** Nodes stay together where they have one interval, or all go by cron, or one lies above another. */
    private static List<List<Node>> apart(Manifest manifest, List<Node> due) {
        List<List<Node>> groups = new ArrayList<>();
        Map<Optional<Cadence>, List<Node>> alike = due.stream()
                .collect(groupingBy(
                        node -> Optional.of(cadenceOf(node)).filter(Cadence.Interval.class::isInstance),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (List<Node> peers : alike.values()) {
            List<String> ids = peers.stream().map(Node::id).toList();
            Set<String> related = new HashSet<>(manifest.dag().withAncestors(ids, Integer.MAX_VALUE));
            related.addAll(manifest.dag().withDescendants(ids, Integer.MAX_VALUE));
            List<Node> group = new ArrayList<>(peers);
            groups.removeIf(
                    other -> other.stream().anyMatch(node -> related.contains(node.id())) && group.addAll(other));
            groups.add(group);
        }
        return groups;
    }

    private boolean isRunning(String id) {
        return runningIn.containsKey(id) && runningIn.get(id).unfinished.contains(id);
    }

    private Instant startOf(String id) {
        Instant due = requireNonNull(dueAt.get(id));
        Batch batch = runningIn.get(id);
        return batch == null
                ? due
                : isRunning(id) ? Instant.MAX : Collections.max(List.of(due, batch.start.plus(PATIENCE)));
    }

    /** What did not succeed is tried again within the usual interval. */
    void finished(Batch batch, String id, boolean succeeded) {
        if (batch.unfinished.remove(id) && !succeeded) {
            dueAt.computeIfPresent(id, (same, due) -> Collections.min(List.of(due, batch.start.plus(USUAL_INTERVAL))));
        }
    }

    void ended(Batch batch) {
        List.copyOf(batch.unfinished).forEach(id -> finished(batch, id, false));
        runningIn.values().removeIf(batch::equals);
    }

    /** Puts off what is due, since the project cannot be loaded. */
    void postpone(Instant now) {
        dueAt.replaceAll((id, due) -> due.isAfter(now) ? due : now.plus(USUAL_INTERVAL));
    }

    /** The result is empty while every node is running. */
    Optional<Instant> nextStart(Instant now) {
        return dueAt.isEmpty()
                ? Optional.of(now.plus(USUAL_INTERVAL))
                : dueAt.keySet().stream()
                        .map(this::startOf)
                        .filter(Instant.MAX::isAfter)
                        .min(Comparator.naturalOrder());
    }
}
