package dev.sqlwarehouse.app.watch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.app.goals.Alerts;
import dev.sqlwarehouse.app.goals.NodeExecutor;
import dev.sqlwarehouse.app.goals.NodeGoal;
import dev.sqlwarehouse.app.goals.NodeLists;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.diagnostic.WorkFailed;
import dev.sqlwarehouse.engine.Cancellation;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.config.Cadence;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.run.queue.Progress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Runs pipes and refreshes as they fall due, until it is stopped. Each cycle compiles the project anew, and starts what is due on
 * other threads. These hand all that they have to tell to the goal's own thread.
 */
public final class WatchGoal {
    private static final String WHOLE_CYCLE = "";

    private final Supplier<NodeGoal> cycles;
    private final Alerts alerts;
    private final Cancellation cancellation;
    private final Clock clock;
    private final Log log;
    private final Timetable timetable = new Timetable();
    private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
    private final Set<String> failing = new HashSet<>();
    private boolean resumed;
    private int running;

    /** {@code cycles} gives each cycle's goal, at its own instant. */
    public WatchGoal(Supplier<NodeGoal> cycles, Alerts alerts, Cancellation cancellation, Clock clock, Log log) {
        this.cycles = cycles;
        this.alerts = alerts;
        this.cancellation = cancellation;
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
        List<Node> watched = watched(manifest, first.selector().pick(manifest));
        if (watched.isEmpty()) {
            throw new WarehouseException(
                    "there is nothing to watch", "select a pipe, a dynamic table, or a model with a refresh_interval");
        }
        log.info("Watching " + NodeLists.census(watched) + "; Ctrl-C stops");
        int most = settings.cycles();
        try (var unused = cancellation.onCancel(() -> events.add(() -> {}))) {
            for (long begun = 0; (most == 0 || begun < most) && (begun == 0 || awaitNextStart()); begun++) {
                cycle();
            }
        } catch (RuntimeException failure) {
            cancellation.cancel();
            throw failure;
        } finally {
            while (running > 0) {
                handleEvent(Timetable.USUAL_INTERVAL);
            }
        }
        if (most > 0 && !failing.isEmpty()) {
            throw new WorkFailed("the last of the cycles left failures");
        }
    }

    private static List<Node> watched(Manifest manifest, Set<String> selected) {
        return manifest.inOrder(selected).stream()
                .filter(node -> node.runs() && goesOutOfDate(node))
                .toList();
    }

    /** A view is always current, but the file that it exports is not. */
    private static boolean goesOutOfDate(Node node) {
        if (node.kind() == NodeKind.VIEW) {
            return node.info().config().export().isPresent();
        }
        return node instanceof Pipe
                || node.kind() == NodeKind.DYNAMIC
                || (node instanceof Model model && !model.streams().isEmpty())
                || node.info().config().cadence().isPresent();
    }

    /** Returns false if the goal is stopped first. */
    private boolean awaitNextStart() {
        while (!cancellation.isCancelled()) {
            Instant now = clock.instant();
            Optional<Instant> next = timetable.nextStart(now);
            Duration wait = next.map(start -> Duration.between(now, start)).orElse(Timetable.USUAL_INTERVAL);
            if (!handleEvent(wait) && next.isPresent()) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether one came in time. */
    private boolean handleEvent(Duration wait) {
        try {
            Optional<Runnable> event = Optional.ofNullable(events.poll(wait.toMillis() + 1, TimeUnit.MILLISECONDS));
            event.ifPresent(Runnable::run);
            return event.isPresent();
        } catch (InterruptedException interrupted) {
            cancellation.cancel();
            return true;
        }
    }

    private void cycle() {
        Instant now = clock.instant();
        try {
            NodeGoal goal = cycles.get();
            Manifest manifest = goal.compile();
            Set<String> selected = goal.selector().pick(manifest);
            List<Node> watched = watched(manifest, selected);
            ZoneId zone = goal.connector().settings().zone();
            if (!resumed
                    && watched.stream()
                            .anyMatch(node -> node.info().config().cadence().orElse(null) instanceof Cadence.Cron)) {
                WarehouseState warehouse = goal.connector().state(manifest);
                watched.stream()
                        .filter(node -> !(node instanceof Buildable built)
                                || warehouse.kindOf(built.relation()).isPresent())
                        .forEach(node -> warehouse
                                .history()
                                .lastSuccess(node.id())
                                .ifPresent(last -> timetable.resume(node, last.started(), zone)));
            }
            resumed = true;
            // A failing node that has been deleted counts as mended once a run has ended.
            if (failing.retainAll(manifest.nodes().keySet())) {
                failing.add(WHOLE_CYCLE);
            }
            List<Timetable.Batch> batches = timetable.take(manifest, watched, now, zone);
            batches.forEach(batch -> start(goal, manifest, withTests(manifest, selected, batch.nodes()), batch));
            if (batches.isEmpty()) {
                tell(Set.of(WHOLE_CYCLE), Set.of(), "Nothing is due", List.of());
            }
        } catch (RuntimeException thrown) {
            timetable.postpone(now);
            tellOfFailure(Set.of(WHOLE_CYCLE), thrown);
        }
    }

    private static Set<String> withTests(Manifest manifest, Set<String> selected, List<Node> due) {
        Set<String> changing = due.stream()
                .map(node -> node instanceof Pipe pipe ? pipe.target().id() : node.id())
                .collect(toSet());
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

    private void start(NodeGoal goal, Manifest manifest, Set<String> ids, Timetable.Batch batch) {
        Progress progress = goal.listener().and(new Progress() {
            @Override
            public void finished(NodeResult result, int done, int total) {
                events.add(() -> timetable.finished(
                        batch, result.node().id(), result.status().isSuccess()));
            }
        });
        running++;
        var unused = CompletableFuture.supplyAsync(
                        () -> goal.executor().run(manifest, ids, progress), task -> new Thread(task, "watch").start())
                .handle((report, thrown) -> events.add(() -> {
                    running--;
                    timetable.ended(batch);
                    if (thrown == null) {
                        tellOf(report);
                    } else {
                        tellOfFailure(
                                batch.nodes().stream().map(Node::id).collect(toSet()),
                                requireNonNull(thrown.getCause()));
                    }
                }));
    }

    private void tellOf(NodeExecutor.Report report) {
        Set<String> ran = Stream.concat(
                        Stream.of(WHOLE_CYCLE),
                        report.results().stream()
                                .filter(result -> result.status() != Status.SKIPPED)
                                .map(result -> result.node().id()))
                .collect(toSet());
        // What another goal left failing counts as this one's, so that its alert is closed too.
        report.recovered().forEach(node -> failing.add(node.id()));
        tell(ran, report.failed().stream().map(Node::id).collect(toSet()), report.verdict(), report.results());
    }

    private void tellOfFailure(Set<String> ids, Throwable thrown) {
        WarehouseException failure =
                thrown instanceof WarehouseException known ? known : WarehouseException.unexpected(thrown);
        tell(ids, ids, "The cycle failed: " + failure.getMessage(), List.of());
    }

    /** Alerts once when something starts to fail, and once when nothing does any more. */
    private void tell(Set<String> ran, Set<String> failed, String summary, List<NodeResult> results) {
        log.write(failed.isEmpty() ? Log.Level.INFO : Log.Level.ERROR, summary);
        Set<String> before = Set.copyOf(failing);
        failing.removeAll(ran);
        failing.addAll(failed);
        if (!cancellation.isCancelled() && !before.containsAll(failed)) {
            alerts.failed(summary, results);
        } else if (failing.isEmpty() && !before.isEmpty()) {
            alerts.recovered(summary);
        }
    }
}
