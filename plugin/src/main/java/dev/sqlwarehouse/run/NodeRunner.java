package dev.sqlwarehouse.run;

import dev.sqlwarehouse.engine.Retries;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.materialize.Planner;
import dev.sqlwarehouse.materialize.pipe.PipeLoader;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.SessionWorkbench;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.run.queue.ReadyQueue;
import dev.sqlwarehouse.run.tests.DataTestRunner;
import dev.sqlwarehouse.run.tests.OwnTests;
import dev.sqlwarehouse.run.tests.UnitTestRunner;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs any node of a real run. */
final class NodeRunner implements ReadyQueue.Work {

    private final BuildAttempt.Shared shared;
    private final RunRequest request;
    private final Map<Relation, AtomicBoolean> landingTablesReady = new ConcurrentHashMap<>();

    NodeRunner(BuildAttempt.Shared shared) {
        this.shared = shared;
        this.request = shared.request();
    }

    @Override
    public List<NodeResult> run(Node node, List<Check> ownTests) {
        List<NodeResult> results = new ArrayList<>();
        results.add(NodeResult.timed(
                () -> shared.renderer().latest(node),
                request.clock(),
                () -> shared.database().withSession(session -> {
                    var retries = new Retries(node.name(), request.log());
                    // A pipe's ledger knows what has landed, so all of it can be run again.
                    if (node instanceof Pipe pipe) {
                        return retries.of(() -> load(session, pipe));
                    }
                    if (!(node instanceof Buildable built)) {
                        return retries.of(() -> test(
                                session,
                                shared.renderer().render(session, node, SecondRenderings.Branches.BOTH, Map.of())));
                    }
                    OwnTests tests = testsOn(session, ownTests);
                    try {
                        return new RenamedBuild(shared, session, built)
                                .run(() -> new BuildAttempt(shared, session, rendered(session, built), tests));
                    } finally {
                        results.addAll(tests.results());
                    }
                })));
        return results;
    }

    private Buildable rendered(Session session, Buildable node) {
        if (!shared.renderer().rendersAgain(node)) {
            return node;
        }
        try (Workbench bench = new SessionWorkbench(session, node.storage(), shared.scratchNames(), request.log())) {
            BuildTarget target =
                    shared.warehouse().target(node, shared.upstream().catalog(), bench);
            return (Buildable) shared.renderer()
                    .render(
                            session,
                            node,
                            new Planner(request.options(), shared.upstream()).branches(target),
                            Map.of());
        }
    }

    private OwnTests testsOn(Session session, List<Check> tests) {
        return new OwnTests(
                request.manifest(),
                session,
                tests,
                new DataTestRunner(session, shared.warehouse().positions(), request.options()),
                shared.renderer(),
                request.clock());
    }

    private Outcome test(Session session, Node test) {
        if (test instanceof UnitTest unit) {
            return new UnitTestRunner(session, request.manifest(), session::describe).run(unit);
        }
        Positions positions = shared.warehouse().positions();
        DataTestRunner.Verdict verdict = new DataTestRunner(session, positions, request.options())
                .run((DataTest) test, Map.of(), Optional.empty());
        shared.publisher(session).publish(Plan.withoutPreview(verdict.remember()));
        return verdict.outcome();
    }

    private PipeLoader.Task taskOf(Session session, Pipe pipe) {
        RunRequest.PipeSurroundings outside = request.pipes();
        return new PipeLoader.Task(
                pipe.definition(),
                pipe.storage(),
                pipe.target().info().properties().columns(),
                pipe.unlike(request.manifest().all(Pipe.class)),
                outside.baseDirectory(),
                request.stateSchema(),
                shared.scratchNames(),
                outside.allowPurge(),
                outside.largeFile(),
                request.options().now(),
                outside.environment(),
                outside.secrets(),
                outside.libraries(),
                shared.publisher(session),
                request.log());
    }

    // The pipes of one table take turns, so that load ids grow in commit order.
    private Outcome load(Session session, Pipe pipe) {
        AtomicBoolean ready = landingTablesReady.computeIfAbsent(
                session.dialect().identity(pipe.relation()), unused -> new AtomicBoolean());
        synchronized (ready) {
            PipeLoader.Task task = taskOf(session, pipe);
            if (!ready.get()) {
                if (shared.upstream().catalog().existing(pipe.relation()).isEmpty()) {
                    PipeLoader.startOver(session, task);
                }
                new RenamedBuild(shared, session, pipe)
                        .run(() -> new BuildAttempt(shared, session, pipe, testsOn(session, List.of())));
                ready.set(true);
            }
            PipeLoader.Loaded loaded = PipeLoader.load(session, task);
            if (loaded.rows() > 0) {
                session.refreshStatistics(pipe.relation());
            }
            return new Outcome(
                    Status.SUCCESS,
                    OptionalLong.of(loaded.rows()),
                    loaded.detail(),
                    FailureMessages.warnings(pipe, loaded.warnings()),
                    Optional.empty());
        }
    }
}
