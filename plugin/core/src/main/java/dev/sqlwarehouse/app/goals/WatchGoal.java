package dev.sqlwarehouse.app.goals;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.app.Goal;
import dev.sqlwarehouse.app.settings.Setting;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.state.Status;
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
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs pipes and refreshes as they fall due, until it is stopped. Each cycle compiles, connects and locks anew. */
public final class WatchGoal {
    private static final Duration USUAL_INTERVAL = Duration.ofSeconds(60);
    private static final String WHOLE_CYCLE = "";

    private final Supplier<NodeGoal> cycles;
    private final Log log;
    private final Clock clock;
    private final Alerts alerts;
    private final Map<String, Instant> dueAt = new HashMap<>();
    private final Set<String> failing = new HashSet<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile @Nullable NodeGoal running;

    /** {@code cycles} gives each cycle's goal, at its own instant. */
    public WatchGoal(Supplier<NodeGoal> cycles, Alerts alerts, Clock clock, Log log) {
        this.cycles = cycles;
        this.alerts = alerts;
        this.clock = clock;
        this.log = log;
    }

    public void execute(Settings settings) {
        for (Setting once : List.of(Setting.FULL_REFRESH, Setting.DRY_RUN)) {
            if (settings.flag(once)) {
                throw new WarehouseException(
                        "-D" + once.key() + " does not go with watch", "use it with warehouse:build");
            }
        }
        NodeGoal first = cycles.get();
        Manifest manifest = first.compile();
        List<Node> watched = watched(first, manifest);
        if (watched.isEmpty()) {
            throw new WarehouseException(
                    "there is nothing to watch", "select a pipe, a dynamic table, or a model with a refresh_interval");
        }
        log.info("Watching " + NodeLists.census(watched) + "; Ctrl-C stops");
        watched.forEach(node -> dueAt.put(node.id(), clock.instant()));
        int most = settings.cycles();
        try (var unused = new InterruptGuard(this::stop)) {
            for (long cycle = 0; (most == 0 || cycle < most) && awaitNextDue(); cycle++) {
                cycle();
            }
        }
        if (most > 0 && !failing.isEmpty()) {
            throw new WarehouseException("the last of the cycles left failures", "");
        }
    }

    private static List<Node> watched(NodeGoal goal, Manifest manifest) {
        return manifest.inOrder(goal.selector().pick(manifest)).stream()
                .filter(node -> Goal.BUILD.takes(node) && node.kind() != NodeKind.VIEW)
                .filter(node -> node instanceof Pipe
                        || node.kind() == NodeKind.DYNAMIC
                        || (node instanceof Model model && !model.streams().isEmpty())
                        || node.info().config().cadence().isPresent())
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
            NodeGoal goal = cycles.get();
            Manifest manifest = goal.compile();
            running = goal;
            List<Node> due = due(goal, manifest, notDue);
            due.forEach(node ->
                    dueAt.put(node.id(), Collections.min(List.of(next(goal, node, now), now.plus(USUAL_INTERVAL)))));
            NodeExecutor.Report report = goal.executor().run(manifest, withTests(goal, manifest, due));
            failing.remove(WHOLE_CYCLE);
            failing.retainAll(manifest.nodes().keySet());
            report.results().stream()
                    .filter(result -> result.status() != Status.SKIPPED)
                    .forEach(result -> failing.remove(result.node().id()));
            report.failed().forEach(node -> failing.add(node.id()));
            report.results().stream()
                    .filter(result -> result.status() == Status.SUCCESS
                            && dueAt.containsKey(result.node().id()))
                    .forEach(result -> dueAt.put(result.node().id(), next(goal, result.node(), now)));
            tell(before, report.verdict(), report.succeeded(), report.results());
        } catch (RuntimeException thrown) {
            WarehouseException failure = WarehouseException.of(thrown);
            failing.add(WHOLE_CYCLE);
            tell(before, "The cycle failed: " + failure.getMessage(), false, List.of());
        }
    }

    /** A node without an interval of its own also runs whenever something above it does. */
    private List<Node> due(NodeGoal goal, Manifest manifest, Set<String> notDue) {
        List<Node> watched = watched(goal, manifest);
        dueAt.keySet().retainAll(watched.stream().map(Node::id).collect(toSet()));
        List<String> own = watched.stream()
                .map(Node::id)
                .filter(id -> !notDue.contains(id))
                .toList();
        Set<String> below = manifest.dag().withDescendants(own, Integer.MAX_VALUE);
        return watched.stream()
                .filter(node -> !notDue.contains(node.id())
                        || (below.contains(node.id())
                                && node.info().config().cadence().isEmpty()))
                .toList();
    }

    private static Instant next(NodeGoal goal, Node node, Instant start) {
        return node.info()
                .config()
                .cadence()
                .map(cadence ->
                        cadence.nextAfter(start, goal.connector().settings().zone()))
                .orElse(start.plus(USUAL_INTERVAL));
    }

    private static Set<String> withTests(NodeGoal goal, Manifest manifest, List<Node> due) {
        Set<String> changing = due.stream()
                .map(node -> node instanceof Pipe pipe ? pipe.target().id() : node.id())
                .collect(toSet());
        Set<String> selected = goal.selector().pick(manifest);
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
        log.write(succeeded ? Log.Level.INFO : Log.Level.ERROR, summary);
        if (stopped.getCount() > 0 && !failingBefore.containsAll(failing)) {
            alerts.failed(summary, results);
        } else if (failing.isEmpty() && !failingBefore.isEmpty()) {
            alerts.recovered(summary);
        }
    }

    /** Waits for the next node that is due, and returns false if the goal is stopped first. */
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
        Optional.ofNullable(running).map(NodeGoal::executor).ifPresent(NodeExecutor::interrupt);
    }
}
