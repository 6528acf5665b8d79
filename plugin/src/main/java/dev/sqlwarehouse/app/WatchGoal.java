package dev.sqlwarehouse.app;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.compile.Cadence;
import dev.sqlwarehouse.compile.DataTest;
import dev.sqlwarehouse.compile.Manifest;
import dev.sqlwarehouse.compile.Model;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.compile.Pipe;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.Status;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs pipes and refreshes as they fall due, until it is stopped. Each cycle compiles, connects and locks anew. */
final class WatchGoal {
    private static final Duration USUAL_INTERVAL = Duration.ofSeconds(60);
    private static final String WHOLE_CYCLE = "";

    private final Workspace first;
    private final Clock clock;
    private final Alerts alerts;
    private final Map<String, Instant> dueAt = new HashMap<>();
    private final Set<String> failing = new HashSet<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile @Nullable NodeGoal running;

    WatchGoal(Workspace first) {
        this.first = first;
        this.clock = first.invocation().clock();
        this.alerts = new Alerts(first, Goal.WATCH, true);
    }

    void execute() {
        for (Setting once : List.of(Setting.FULL_REFRESH, Setting.DRY_RUN)) {
            if (first.settings().flag(once)) {
                throw new WarehouseException(
                        "-D" + once.key() + " does not go with watch", "use it with warehouse:build");
            }
        }
        Manifest manifest = first.compileForDatabase();
        List<Node> watched = watched(first, manifest);
        if (watched.isEmpty()) {
            throw new WarehouseException(
                    "there is nothing to watch", "select a pipe, a dynamic table, or a model with a refresh_interval");
        }
        first.log().info("Watching " + ProjectGoals.census(watched) + "; Ctrl-C stops");
        watched.forEach(node -> dueAt.put(node.id(), clock.instant()));
        int cycles = first.settings().cycles();
        try (var unused = new InterruptGuard(this::stop)) {
            for (long cycle = 0; (cycles == 0 || cycle < cycles) && awaitNextDue(); cycle++) {
                cycle();
            }
        }
        if (cycles > 0 && !failing.isEmpty()) {
            throw new WarehouseException("the last of the cycles left failures", "");
        }
    }

    private static List<Node> watched(Workspace workspace, Manifest manifest) {
        return manifest.inOrder(workspace.select(manifest)).stream()
                .filter(node -> Goal.BUILD.takes(node) && !node.kind().equals("view"))
                .filter(node -> node instanceof Pipe
                        || node.kind().equals("dynamic")
                        || (node instanceof Model model && !model.streams().isEmpty())
                        || Cadence.of(node.info().config()).isPresent())
                .toList();
    }

    private void cycle() {
        Instant now = clock.instant();
        Set<String> before = Set.copyOf(failing);
        // Whatever goes wrong below, what was due is tried again within the usual interval.
        Set<String> notDue = dueAt.entrySet().stream()
                .filter(due -> due.getValue().isAfter(now))
                .map(Map.Entry::getKey)
                .collect(toSet());
        dueAt.replaceAll((id, due) -> notDue.contains(id) ? due : now.plus(USUAL_INTERVAL));
        try {
            Workspace workspace = first.defaultingTo(Map.of());
            Manifest manifest = workspace.compile();
            var goal = new NodeGoal(workspace, Goal.WATCH);
            running = goal;
            List<Node> due = due(workspace, manifest, notDue);
            due.forEach(node ->
                    dueAt.put(node.id(), Collections.min(List.of(next(node, now), now.plus(USUAL_INTERVAL)))));
            NodeGoal.Report report = goal.run(manifest, withTests(workspace, manifest, due));
            failing.remove(WHOLE_CYCLE);
            failing.retainAll(manifest.nodes().keySet());
            report.results().stream()
                    .filter(result -> result.status() != Status.SKIPPED)
                    .forEach(result -> failing.remove(result.node().id()));
            report.failed().forEach(node -> failing.add(node.id()));
            report.results().stream()
                    .filter(result -> result.status() == Status.SUCCESS
                            && dueAt.containsKey(result.node().id()))
                    .forEach(result -> dueAt.put(result.node().id(), next(result.node(), now)));
            tell(before, report.verdict(), report.succeeded(), report.results());
        } catch (WarehouseException failure) {
            failing.add(WHOLE_CYCLE);
            tell(before, "The cycle failed: " + failure.getMessage(), false, List.of());
        }
    }

    /** A node without an interval of its own also runs whenever something above it does. */
    private List<Node> due(Workspace workspace, Manifest manifest, Set<String> notDue) {
        List<Node> watched = watched(workspace, manifest);
        dueAt.keySet().retainAll(watched.stream().map(Node::id).collect(toSet()));
        List<String> own = watched.stream()
                .map(Node::id)
                .filter(id -> !notDue.contains(id))
                .toList();
        Set<String> below = manifest.dag().withDescendants(own, Integer.MAX_VALUE);
        return watched.stream()
                .filter(node -> !notDue.contains(node.id())
                        || (below.contains(node.id())
                                && Cadence.of(node.info().config()).isEmpty()))
                .toList();
    }

    private static Instant next(Node node, Instant start) {
        return Cadence.of(node.info().config())
                .map(cadence -> cadence.nextAfter(start))
                .orElse(start.plus(USUAL_INTERVAL));
    }

    private static Set<String> withTests(Workspace workspace, Manifest manifest, List<Node> due) {
        Set<String> changing = due.stream()
                .map(node -> node instanceof Pipe pipe ? pipe.target().id() : node.id())
                .collect(toSet());
        Set<String> selected = workspace.select(manifest);
        return Stream.concat(
                        due.stream(),
                        manifest.all(DataTest.class).stream()
                                .filter(test -> selected.contains(test.id()))
                                .filter(test -> test.owner()
                                        .map(changing::contains)
                                        .orElse(changing.containsAll(test.info().parents()))))
                .map(Node::id)
                .collect(toSet());
    }

    /** Alerts once when something starts to fail, and once when nothing does any more. */
    private void tell(Set<String> failingBefore, String summary, boolean succeeded, List<NodeResult> results) {
        first.log().write(succeeded ? Log.Level.INFO : Log.Level.ERROR, summary);
        if (stopped.getCount() > 0 && !failingBefore.containsAll(failing)) {
            alerts.failed(summary, results);
        } else if (failing.isEmpty() && !failingBefore.isEmpty()) {
            alerts.recovered(summary);
        }
    }

    /** False once it has been stopped. */
    private boolean awaitNextDue() {
        Instant next = dueAt.values().stream()
                .min(Comparator.naturalOrder())
                .orElse(clock.instant().plus(USUAL_INTERVAL));
        try {
            return !stopped.await(Duration.between(clock.instant(), next).toMillis() + 1, TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            return false;
        }
    }

    private void stop() {
        stopped.countDown();
        Optional.ofNullable(running).ifPresent(NodeGoal::interrupt);
    }
}
