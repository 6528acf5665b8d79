package dev.sqlwarehouse.app.goals;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.report.CompiledSql;
import dev.sqlwarehouse.report.Console;
import dev.sqlwarehouse.report.OutputFolder;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.RunRequest;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.run.queue.Execution;
import dev.sqlwarehouse.run.queue.Progress;
import dev.sqlwarehouse.state.RunHistory;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Takes a selection through the queue on one connection to the warehouse, and writes what came of it. */
public final class NodeExecutor {
    /** Holds what came of a goal. {@code recovered} are the nodes that had failed or been skipped last time, and succeeded now. */
    public record Report(List<NodeResult> results, String summary, List<Node> recovered) {
        public List<Node> failed() {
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
    private final OutputFolder output;
    private final Log log;
    private final long started = System.nanoTime();

    public NodeExecutor(
            Goal goal,
            Activity activity,
            Connector connector,
            Workloads workloads,
            BiFunction<Manifest, Set<String>, RunRequest> requests,
            OutputFolder output,
            Log log) {
        this.goal = goal;
        this.activity = activity;
        this.connector = connector;
        this.workloads = workloads;
        this.requests = requests;
        this.output = output;
        this.log = log;
    }

    private boolean writes() {
        return activity.access() == Activity.Access.BUILDS || activity.access() == Activity.Access.HOLDS_ALL;
    }

    /** Several threads may each run a selection of their own at once. */
    public Report run(Manifest manifest, Set<String> picked, Progress listener) {
        listener.starting(manifest);
        Set<String> taken = picked.stream()
                .filter(id -> GoalNodes.takes(goal, manifest.node(id)) && workloads.takes(manifest.node(id)))
                .collect(toSet());
        if (taken.isEmpty()) {
            return new Report(
                    List.of(), "Nothing for warehouse:" + goal + " to do: " + whyNothing(manifest, picked), List.of());
        }
        // A sandbox drops what it finds outdated, and a rename reaches the views and the state of other nodes.
        if (activity.access() == Activity.Access.BUILDS && workloads.sandbox().isEmpty()) {
            try (Database database = connector.writeNodes(manifest, goal, taken)) {
                WarehouseState warehouse = workloads.state(database, manifest, true);
                if (!database.withSession(session -> warehouse.hasPendingRenames(session, manifest, taken))) {
                    return run(manifest, taken, database, warehouse, listener);
                }
            }
        }
        try (Database database = writes() ? connector.write(manifest, goal) : connector.read()) {
            return run(manifest, taken, database, workloads.state(database, manifest, writes()), listener);
        }
    }

    private Report run(
            Manifest manifest, Set<String> selected, Database database, WarehouseState warehouse, Progress listener) {
        Workload work = activity.ancestors().apply(new Workload(manifest, selected, Set.of()), warehouse);
        if (work.ids().isEmpty()) {
            return new Report(List.of(), "Nothing was built", List.of());
        }
        List<Node> nodes = work.nodes();
        boolean plans = activity.access() == Activity.Access.PLANS;
        CompiledSql.write(output, nodes);
        log.info((plans ? "Checking " : "Running ") + NodeLists.census(nodes) + " on " + connector.settings());
        var console = new Console(log, nodes, plans);
        RunRequest request = requests.apply(work.manifest(), work.ids());
        warnOfUnusedEventTimes(request.options(), nodes);
        Execution execution = activity.start().apply(request, database, warehouse, console.and(listener));
        List<NodeResult> results;
        try (var unused = connector.settings().cancellation().onCancel(execution::interrupt)) {
            results = execution.run();
        }
        Duration took = Duration.ofNanos(System.nanoTime() - started);
        String summary = console.summarize(results, took);
        List<Node> rendered = results.stream()
                .map(NodeResult::node)
                .filter(work.manifest().secondRenderings()::has)
                .toList();
        CompiledSql.write(output, rendered);
        activity.delivery().accept(database, work.manifest().with(rendered), selected, results, took);
        execution.finish(results);
        return new Report(results, summary, recovered(results, warehouse.history()));
    }

    /** A sandbox that has nothing to build still drops what an earlier push left. */
    private String whyNothing(Manifest manifest, Set<String> picked) {
        if (workloads.sandbox().isEmpty() || activity.access() == Activity.Access.READS) {
            return "the selection holds " + NodeLists.census(manifest.inOrder(picked))
                    + (goal == Goal.FRESHNESS ? ", and no source with freshness limits" : "");
        }
        if (writes()) {
            try (Database database = connector.write(manifest, goal)) {
                workloads.state(database, manifest, true);
            }
        }
        return "nothing that it takes differs from "
                + workloads.sandbox().get().base().schema();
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

    private static List<Node> recovered(List<NodeResult> results, RunHistory history) {
        return results.stream()
                .filter(result -> result.status().isSuccess())
                .map(NodeResult::node)
                .filter(node -> history.latest(node.id())
                        .filter(entry -> !entry.status().isSuccess())
                        .isPresent())
                .toList();
    }
}
