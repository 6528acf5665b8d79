package dev.sqlwarehouse.app;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.DataTest;
import dev.sqlwarehouse.compile.Manifest;
import dev.sqlwarehouse.compile.Model;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.compile.Seed;
import dev.sqlwarehouse.compile.Snapshot;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.report.CompiledSql;
import dev.sqlwarehouse.report.Console;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.RunRequest;
import dev.sqlwarehouse.run.Runner;
import dev.sqlwarehouse.run.Status;
import dev.sqlwarehouse.run.Survey;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The goals that build or test nodes. They differ only in the kinds of node that they take. */
record BuildGoal(Workspace workspace, Goal goal) {
    private static final int MOST_NAMED = 10;

    void execute() {
        long start = System.nanoTime();
        int threads = workspace.settings().threads();
        boolean failFast = workspace.settings().flag(Setting.FAIL_FAST);
        Manifest manifest = workspace.compileForDatabase();
        Set<String> selected = new HashSet<>(workspace.select(manifest, Map.of()));
        List<Node> picked = manifest.inOrder(selected);
        selected.removeIf(id -> !takes(manifest.node(id)));
        if (selected.isEmpty()) {
            workspace
                    .log()
                    .warn("Nothing for warehouse:" + goal + " to do: the selection holds "
                            + ProjectGoals.census(picked));
            return;
        }
        try (Database database = workspace.write(manifest, goal.toString())) {
            Survey survey = database.withSession(session -> Survey.take(session, manifest, workspace.stateSchema()));
            if (goal != Goal.TEST) {
                selected.addAll(missingAncestors(manifest, selected, survey));
            }
            List<Node> nodes = manifest.inOrder(selected);
            CompiledSql.write(workspace.output(), nodes);
            workspace.log().info("Running " + ProjectGoals.census(nodes) + " on " + workspace.target());
            var console = new Console(workspace.log(), nodes);
            var request = new RunRequest(
                    manifest,
                    selected,
                    workspace.stateSchema(),
                    workspace.options(),
                    threads,
                    failFast,
                    workspace.invocation().clock(),
                    workspace.log());
            var runner = new Runner(request, database, survey, console);
            try (var unused = new InterruptGuard(runner::interrupt)) {
                List<NodeResult> results = runner.run();
                conclude(results, console.summarize(results, Duration.ofNanos(System.nanoTime() - start)));
            }
        }
    }

    private boolean takes(Node node) {
        boolean runs = node instanceof DataTest || (node instanceof Buildable built && !built.isEphemeral());
        return runs
                && switch (goal) {
                    case RUN -> node instanceof Model;
                    case SNAPSHOT -> node instanceof Snapshot;
                    case SEED -> node instanceof Seed;
                    case TEST -> node instanceof DataTest;
                    default -> true;
                };
    }

    private List<String> missingAncestors(Manifest manifest, Set<String> selected, Survey survey) {
        List<Buildable> missing = manifest.stored(manifest.dag().withAncestors(selected, Integer.MAX_VALUE)).stream()
                .filter(node -> !selected.contains(node.id())
                        && survey.kindOf(node.relation()).isEmpty())
                .toList();
        var problems = new Problems();
        missing.stream()
                .filter(node -> node.storage().shared())
                .forEach(node -> problems.add(
                        node.info().location(),
                        node.relation()
                                + " does not exist yet, and a snapshot with a target_schema is never started in passing",
                        "run mvn warehouse:snapshot -Dselect=" + node.name()));
        problems.throwIfAny();
        if (!missing.isEmpty()) {
            workspace.log().info("First building what does not exist yet: " + names(missing));
        }
        return missing.stream().map(Node::id).toList();
    }

    private void conclude(List<NodeResult> results, String summary) {
        List<Node> failed = results.stream()
                .filter(result -> result.status().isFailure())
                .map(NodeResult::node)
                .toList();
        if (failed.isEmpty() && results.stream().noneMatch(result -> result.status() == Status.SKIPPED)) {
            workspace.log().info(summary);
            return;
        }
        throw new WarehouseException(summary + (failed.isEmpty() ? "" : ". Failed: " + names(failed)), "");
    }

    private static String names(List<? extends Node> nodes) {
        return nodes.stream().limit(MOST_NAMED).map(Node::name).collect(joining(", "))
                + (nodes.size() > MOST_NAMED ? " and " + (nodes.size() - MOST_NAMED) + " more" : "");
    }
}
