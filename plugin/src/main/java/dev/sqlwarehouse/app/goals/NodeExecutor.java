package dev.sqlwarehouse.app.goals;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.app.Goal;
import dev.sqlwarehouse.app.settings.Setting;
import dev.sqlwarehouse.change.Sandbox;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.report.Artifacts;
import dev.sqlwarehouse.report.CompiledSql;
import dev.sqlwarehouse.report.Console;
import dev.sqlwarehouse.run.Inspections;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.Planned;
import dev.sqlwarehouse.run.RunRecorder;
import dev.sqlwarehouse.run.RunRequest;
import dev.sqlwarehouse.run.Runner;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.run.queue.Execution;
import dev.sqlwarehouse.state.RunHistory;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Takes a selection through the queue on one connection to the warehouse, and writes what came of it. */
public final class NodeExecutor {
    /** What came of a goal. {@code recovered} are the nodes that had failed last time and did not now. */
    public record Report(List<NodeResult> results, String summary, List<Node> recovered) {
        List<Node> failed() {
            return results.stream()
                    .filter(result -> result.status().isFailure())
                    .map(NodeResult::node)
                    .toList();
        }

        public boolean succeeded() {
            return results.stream().allMatch(result -> result.status().isSuccess());
        }

        public String verdict() {
            return summary + (failed().isEmpty() ? "" : ". Failed: " + NodeLists.names(failed()));
        }
    }

    private final Goal goal;
    private final Activity activity;
    private final Connector connector;
    private final Workloads workloads;
    private final BiFunction<Manifest, Set<String>, RunRequest> requests;
    private final RunRecorder recorder;
    private final Artifacts artifacts;
    private final Log log;
    private final long started = System.nanoTime();
    private volatile Runnable stop = () -> {};
    private volatile boolean interrupted;

    public NodeExecutor(
            Goal goal,
            Activity activity,
            Connector connector,
            Workloads workloads,
            BiFunction<Manifest, Set<String>, RunRequest> requests,
            RunRecorder recorder,
            Artifacts artifacts,
            Log log) {
        this.goal = goal;
        this.activity = activity;
        this.connector = connector;
        this.workloads = workloads;
        this.requests = requests;
        this.recorder = recorder;
        this.artifacts = artifacts;
        this.log = log;
    }

    public void interrupt() {
        interrupted = true;
        stop.run();
    }

    private void onInterrupt(Runnable action) {
        stop = action;
        if (interrupted) {
            action.run();
        }
    }

    public Report run(Manifest manifest, Set<String> picked) {
        Set<String> taken = picked.stream()
                .filter(id -> goal.takes(manifest.node(id)) && workloads.takes(manifest.node(id)))
                .collect(toSet());
        if (taken.isEmpty() && workloads.sandbox().isPresent() && goal != Goal.FRESHNESS) {
            return nothingDiffers(manifest, workloads.sandbox().get());
        }
        if (taken.isEmpty()) {
            return new Report(
                    List.of(),
                    "Nothing for warehouse:" + goal + " to do: the selection holds "
                            + NodeLists.census(manifest.inOrder(picked))
                            + (goal == Goal.FRESHNESS ? ", and no source with freshness limits" : ""),
                    List.of());
        }
        try (Database database = activity.needsLock() ? connector.write(manifest, goal) : connector.read()) {
            onInterrupt(database::cancel);
            WarehouseState warehouse = workloads.state(database, manifest, activity.needsLock());
            Workload work = complete(new Workload(manifest, taken, Set.of()), warehouse);
            List<Node> nodes = work.nodes();
            if (nodes.isEmpty()) {
                return new Report(List.of(), "Nothing was built", List.of());
            }
            CompiledSql.write(artifacts.output(), nodes);
            log.info((activity.onlyPlans() ? "Checking " : "Running ") + NodeLists.census(nodes) + " on "
                    + connector.settings());
            var console = new Console(log, nodes, activity.onlyPlans());
            RunRequest request = requests.apply(work.manifest(), work.ids());
            warnOfUnusedEventTimes(request.options(), nodes);
            Execution chosen = start(request, database, warehouse, console);
            onInterrupt(chosen::interrupt);
            List<NodeResult> results = chosen.run();
            Duration took = Duration.ofNanos(System.nanoTime() - started);
            String summary = console.summarize(results, took);
            List<Node> rendered = results.stream()
                    .map(NodeResult::node)
                    .filter(manifest.secondRenderings()::has)
                    .toList();
            CompiledSql.write(artifacts.output(), rendered);
            if (goal == Goal.DEV && !activity.onlyPlans()) {
                Set<String> built = results.stream()
                        .filter(result -> result.status().isSuccess())
                        .map(result -> result.node().id())
                        .filter(taken::contains)
                        .collect(toSet());
                database.useSession(session -> FirstRows.print(session, manifest.stored(built), log));
            } else if (!activity.onlyPlans()) {
                artifacts.write(work.manifest().with(rendered), goal.toString(), results, took);
            }
            chosen.finish(results);
            return new Report(results, summary, recovered(results, warehouse.history()));
        }
    }

    private Report nothingDiffers(Manifest manifest, Sandbox sandbox) {
        if (activity == Activity.BUILD) {
            try (Database database = connector.write(manifest, goal)) {
                workloads.state(database, manifest, true);
            }
        }
        return new Report(
                List.of(),
                "Nothing for warehouse:" + goal + " to do: nothing that it takes differs from "
                        + sandbox.base().schema(),
                List.of());
    }

    private void warnOfUnusedEventTimes(RunOptions options, List<Node> nodes) {
        String flags = Stream.concat(
                        options.eventTimeStart().map(given -> "-D" + Setting.EVENT_TIME_START.flag()).stream(),
                        options.eventTimeEnd().map(given -> "-D" + Setting.EVENT_TIME_END.flag()).stream())
                .collect(joining(" and "));
        List<Node> others = nodes.stream()
                .filter(node -> node instanceof Buildable && node.kind() != NodeKind.VIEW)
                .filter(node -> !isMicrobatch(node))
                .toList();
        if (!flags.isEmpty() && (!others.isEmpty() || nodes.stream().noneMatch(NodeExecutor::isMicrobatch))) {
            log.warn("Only a microbatch model keeps to " + flags + ", so there is no effect on "
                    + NodeLists.names(others.isEmpty() ? nodes : others));
        }
    }

    private static boolean isMicrobatch(Node node) {
        return node instanceof Model model && model.materialization() instanceof Materialization.Microbatch;
    }

    private Workload complete(Workload work, WarehouseState warehouse) {
        if (!activity.readsAncestors()) {
            return work;
        }
        Workload readable = workloads.deferring(work, warehouse);
        if (goal == Goal.DEV) {
            readable = workloads.withoutReadersOfUnrun(readable, warehouse, goal);
        }
        return goal == Goal.TEST && !activity.onlyPlans()
                ? readable
                : workloads.withMissingAncestors(readable, warehouse, activity.onlyPlans());
    }

    private Execution start(RunRequest request, Database database, WarehouseState warehouse, Console console) {

        var inspections = new Inspections(request, database, warehouse, console);
        return switch (activity) {
            case BUILD ->
                new Runner(request, database, workloads.start(database, request, warehouse), recorder, console);
            case DRY_RUN -> inspections.dryRun(this::print);
            case CHECK -> inspections.dryRun(planned -> {});
            case AUDIT -> inspections.audit();
            case FRESHNESS -> inspections.freshness();
        };
    }

    private void print(Planned planned) {
        log.info("-- " + planned.node().name() + "\n"
                + planned.statements().stream().map(sql -> sql.strip() + "\n;").collect(joining("\n")));
    }

    private static List<Node> recovered(List<NodeResult> results, RunHistory history) {
        return results.stream()
                .map(NodeResult::node)
                .filter(node -> history.latest(node.id())
                        .filter(entry -> entry.status().isFailure())
                        .isPresent())
                .toList();
    }
}
