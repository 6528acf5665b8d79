package dev.sqlwarehouse.run;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.materialize.Audit;
import dev.sqlwarehouse.materialize.mirror.MirrorPlanner;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.ScratchNames;
import dev.sqlwarehouse.materialize.plan.SessionStaging;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.run.queue.Execution;
import dev.sqlwarehouse.run.queue.Progress;
import dev.sqlwarehouse.run.queue.ReadyQueue;
import dev.sqlwarehouse.run.queue.Schedule;
import dev.sqlwarehouse.run.templates.NodeRenderer;
import dev.sqlwarehouse.run.tests.FreshnessCheck;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Makes the executions that publish nothing. */
public record Inspections(RunRequest request, Database database, WarehouseState warehouse, Progress progress) {
    /** Plans every node against empty stand-ins. {@code listener} hears, on any thread, what a real run would do. */
    public Execution dryRun(Consumer<Planned> listener) {
        Planning planning =
                database.withSession(session -> warehouse.planning(session, request.manifest(), request.selected()));
        warehouse.renames(planning).refuseClashes(request.selected());
        var renderer = new NodeRenderer(planning, request.selected());
        var dryRunner = new DryRunner(request, warehouse, planning, renderer, listener);
        return execution(Schedule.inGraphOrder(request.manifest()), renderer::latest, dryRunner::run);
    }

    /** The caller holds the lock, since rebuilds are staged. */
    public Execution audit() {
        Planning planning = database.withSession(session -> warehouse.planning(session, request.manifest(), Set.of()));
        var renderer = new NodeRenderer(planning, request.selected());
        var names = new ScratchNames(request.stateSchema());
        return execution(Schedule.unordered(request.manifest()), renderer::latest, (session, node) -> {
            Buildable built = (Buildable) node;
            if (warehouse.kindOf(built.relation()).isEmpty()) {
                return Outcome.of(Status.WARN, "not built yet", "");
            }
            try (StagingArea staging = new SessionStaging(session, built.storage(), names, request.log())) {
                Node rendered = node instanceof Model
                        ? renderer.render(session, node, SecondRenderings.Branches.FULL, Map.of())
                        : node;
                BuildTarget target = warehouse.target((Buildable) rendered, planning.catalog(), staging);
                Audit.Findings all = node instanceof Pipe pipe
                        ? new Audit.Findings(
                                new MirrorPlanner(
                                                target,
                                                pipe,
                                                planning,
                                                request.options(),
                                                request.pipes().mirrors())
                                        .audit(),
                                List.of())
                        : new Audit(request.manifest(), target, warehouse.positions(), request.options()).findings();
                List<String> inherited = all.inherited().stream()
                        .map("from before this plugin wrote the table: "::concat)
                        .toList();
                if (all.own().isEmpty() && !inherited.isEmpty()) {
                    return Outcome.of(
                            Status.WARN,
                            "",
                            new Problem(node.info().location(), String.join("\n", inherited), "").toString());
                }
                List<String> findings =
                        Stream.concat(all.own().stream(), inherited.stream()).toList();

                return findings.isEmpty()
                        ? Outcome.of(Status.PASS, node instanceof Snapshot ? "invariants hold" : "equals a rebuild", "")
                        : Outcome.of(
                                Status.FAIL,
                                node instanceof Snapshot ? "" : "differs from a rebuild",
                                new Problem(node.info().location(), String.join("\n", findings), "").toString());
            }
        });
    }

    public Execution freshness() {
        return execution(
                Schedule.unordered(request.manifest()),
                UnaryOperator.identity(),
                (session, node) -> FreshnessCheck.run(
                        session,
                        (Source) node,
                        request.manifest(),
                        warehouse.history(),
                        request.options().asOf()));
    }

    private Execution execution(
            Schedule schedule, UnaryOperator<Node> latest, BiFunction<Session, Node, Outcome> work) {
        database.setUpSessions(request.readingSetup(), true);
        return new ReadyQueue(
                request,
                schedule,
                (node, ownTests, stopwatch) -> List.of(NodeResult.timed(
                        () -> latest.apply(node),
                        request.clock(),
                        () -> database.withSession(session -> {
                            session.workFor(stopwatch);
                            return work.apply(session, node);
                        }))),
                database::cancel,
                progress);
    }
}
