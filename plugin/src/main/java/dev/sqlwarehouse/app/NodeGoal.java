package dev.sqlwarehouse.app;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.compile.Manifest;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.report.CompiledSql;
import dev.sqlwarehouse.report.Console;
import dev.sqlwarehouse.run.Execution;
import dev.sqlwarehouse.run.Inspections;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.RunRequest;
import dev.sqlwarehouse.run.Runner;
import dev.sqlwarehouse.run.Status;
import dev.sqlwarehouse.run.Survey;
import dev.sqlwarehouse.state.RunHistory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The goals that take selected nodes through the queue: those that build or test, and those that only look. */
final class NodeGoal {
    /** What came of a goal. {@code recovered} are the nodes that had failed last time and did not now. */
    record Report(List<NodeResult> results, String summary, List<Node> recovered) {
        List<Node> failed() {
            return results.stream()
                    .filter(result -> result.status().isFailure())
                    .map(NodeResult::node)
                    .toList();
        }

        boolean succeeded() {
            return results.stream()
                    .noneMatch(result -> result.status().isFailure() || result.status() == Status.SKIPPED);
        }

        String verdict() {
            return summary + (failed().isEmpty() ? "" : ". Failed: " + Workload.names(failed()));
        }
    }

    private final Workspace workspace;
    private final Goal goal;
    private final boolean rehearses;
    private final long started = System.nanoTime();
    private volatile @Nullable Execution execution;
    private volatile boolean interrupted;

    NodeGoal(Workspace workspace, Goal goal) {
        this.workspace = workspace;
        this.goal = goal;
        this.rehearses = goal == Goal.CHECK
                || (workspace.settings().flag(Setting.DRY_RUN) && goal != Goal.FRESHNESS && goal != Goal.AUDIT);
    }

    /** Runs the goal on what {@code pick} selects, alerts, and fails if a node did. */
    void execute(Function<Manifest, Set<String>> pick) {
        var alerts = new Alerts(workspace, goal, !rehearses);
        Report report;
        try (var unused = new InterruptGuard(this::interrupt)) {
            Manifest manifest = workspace.compileForDatabase();
            report = run(manifest, pick.apply(manifest));
        } catch (WarehouseException failure) {
            alerts.failed(failure.getMessage(), List.of());
            throw failure;
        }
        if (!report.succeeded()) {
            alerts.failed(report.verdict(), report.results());
            throw new WarehouseException(report.verdict(), "");
        }
        if (!report.recovered().isEmpty()) {
            alerts.recovered(report.summary());
        }
        workspace.log().info(report.summary());
    }

    void interrupt() {
        interrupted = true;
        Optional.ofNullable(execution).ifPresent(Execution::interrupt);
    }

    Report run(Manifest manifest, Set<String> picked) {
        Set<String> taken =
                picked.stream().filter(id -> goal.takes(manifest.node(id))).collect(toSet());
        if (taken.isEmpty()) {
            return new Report(
                    List.of(),
                    "Nothing for warehouse:" + goal + " to do: the selection holds "
                            + ProjectGoals.census(manifest.inOrder(picked))
                            + (goal == Goal.FRESHNESS ? ", and no source with freshness limits" : ""),
                    List.of());
        }
        try (Database database =
                rehearses || goal == Goal.FRESHNESS ? workspace.read() : workspace.write(manifest, goal)) {
            Survey survey = database.withSession(session -> Survey.take(session, manifest, workspace.stateSchema()));
            Workload work = complete(new Workload(manifest, taken, Set.of()), survey);
            List<Node> nodes = work.nodes();
            CompiledSql.write(workspace.output(), nodes);
            workspace
                    .log()
                    .info((rehearses ? "Checking " : "Running ") + ProjectGoals.census(nodes) + " on "
                            + workspace.target());
            var console = new Console(workspace.log(), nodes, rehearses);
            Execution chosen = choose(workspace.request(work), database, survey, console);
            execution = chosen;
            if (interrupted) {
                chosen.interrupt();
            }
            List<NodeResult> results = chosen.run();
            Duration took = Duration.ofNanos(System.nanoTime() - started);
            String summary = console.summarize(results, took);
            if (!rehearses) {
                workspace.artifacts().write(work.manifest(), goal.toString(), results, took);
            }
            if (chosen instanceof Runner runner) {
                record(database, survey.history(), results);
                runner.finish();
            }
            return new Report(results, summary, recovered(results, survey.history()));
        }
    }

    private Workload complete(Workload work, Survey survey) {
        if (goal == Goal.FRESHNESS || goal == Goal.AUDIT) {
            return work;
        }
        Workload readable = workspace.settings().flag(Setting.DEFER) ? work.deferring(workspace, survey) : work;
        return goal == Goal.TEST && !rehearses
                ? readable
                : readable.withMissingAncestors(survey, rehearses, workspace.log());
    }

    private Execution choose(RunRequest request, Database database, Survey survey, Console console) {
        var inspections = new Inspections(request, database, survey, console);
        if (rehearses) {
            return inspections.rehearse(goal == Goal.CHECK ? (node, statements) -> {} : this::print);
        }
        return switch (goal) {
            case AUDIT -> inspections.audit();
            case FRESHNESS -> inspections.freshness();
            default -> new Runner(request, database, survey, console);
        };
    }

    private void print(Node node, List<String> statements) {
        workspace
                .log()
                .info("-- " + node.name() + "\n"
                        + statements.stream().map(sql -> sql.strip() + "\n;").collect(joining("\n")));
    }

    private void record(Database database, RunHistory history, List<NodeResult> results) {
        List<RunHistory.Entry> entries = results.stream()
                .map(result -> new RunHistory.Entry(
                        result.node().id(),
                        result.node().kind(),
                        result.status().toString(),
                        result.started(),
                        result.took(),
                        result.outcome().rows().orElse(-1),
                        workspace.secrets().mask(result.outcome().detail()),
                        result.node().info().fingerprint()))
                .toList();
        try {
            database.useSession(
                    session -> history.record(session, goal.toString(), workspace.repeatableArguments(), entries));
        } catch (WarehouseException failure) {
            workspace
                    .log()
                    .warn("The run could not be added to the history, so state: and retry will not know of it: "
                            + failure.getMessage());
        }
    }

    private static List<Node> recovered(List<NodeResult> results, RunHistory history) {
        return results.stream()
                .map(NodeResult::node)
                .filter(node -> history.latest(node.id())
                        .filter(entry -> Status.of(entry.status()).isFailure())
                        .isPresent())
                .toList();
    }
}
