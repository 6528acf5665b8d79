package dev.sqlwarehouse.run;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.engine.Retries;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Stopwatch;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.materialize.HistoryGuard;
import dev.sqlwarehouse.materialize.mirror.Mirrors;
import dev.sqlwarehouse.materialize.pipe.PipeLoader;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.run.queue.ReadyQueue;
import dev.sqlwarehouse.run.templates.ScriptRunner;
import dev.sqlwarehouse.run.tests.DataTestRunner;
import dev.sqlwarehouse.run.tests.OwnTests;
import dev.sqlwarehouse.run.tests.UnitTestRunner;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import dev.sqlwarehouse.state.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Runs any node of a real run. */
final class NodeRunner implements ReadyQueue.Work {

    private final RunContext run;
    private final RunRequest request;
    private final Map<Relation, AtomicBoolean> landingTablesReady = new ConcurrentHashMap<>();

    NodeRunner(RunContext run) {
        this.run = run;
        this.request = run.request();
    }

    @Override
    public List<NodeResult> run(Node node, List<Check> ownTests, Stopwatch stopwatch) {
        List<NodeResult> results = new ArrayList<>();
        results.add(NodeResult.timed(
                        () -> run.renderer().latest(node),
                        request.clock(),
                        () -> run.database().withSession(session -> {
                            session.workFor(stopwatch);
                            // A pipe's ledger knows what has landed, so all of it can be run again.
                            return node instanceof Pipe pipe && !pipe.isMirror()
                                    ? new Retries(node.name(), request.log()).of(() -> loadInTurn(session, pipe))
                                    : run.locks()
                                            .holding(
                                                    session,
                                                    node,
                                                    ownTests,
                                                    () -> run(session, node, ownTests, results));
                        }))
                .dividedBy(stopwatch));
        return results;
    }

    private Outcome run(Session session, Node node, List<Check> ownTests, List<NodeResult> results) {
        Optional<SecondRenderings.Script> script =
                request.manifest().secondRenderings().scriptOf(node);
        if (script.isPresent()) {
            return scripted(session, node, script.get());
        }
        if (!(node instanceof Buildable built)) {
            return new Retries(node.name(), request.log())
                    .of(() -> test(
                            session, run.renderer().render(session, node, SecondRenderings.Branches.BOTH, Map.of())));
        }
        if (node instanceof Pipe pipe) {
            return mirror(session, pipe);
        }
        OwnTests tests = testsOn(session, ownTests);
        try {
            return new RenamedBuild(run, session, built)
                    .run(() -> new BuildAttempt(run, session, rendered(session, built), tests));
        } finally {
            results.addAll(tests.results());
            run.deferred().storeIfDue(session, request.log());
        }
    }

    /** A script publishes as it goes, and may have made or dropped anything. */
    private Outcome scripted(Session session, Node node, SecondRenderings.Script script) {
        run.database().verifyLock();
        var runner = new ScriptRunner(session, request.confinement(), run.renderer());
        if (!(node instanceof Buildable built)) {
            return runner.run(node, script);
        }
        Owners owners = run.warehouse().owners();
        Consumer<NodeKind> claim = kind -> owners.claim(
                session, new Owners.Owner(built.relation(), request.manifest().project(), node.id(), kind));
        boolean stands = run.withTarget(session, built, target -> {
            HistoryGuard.check(target, request.options(), run.planning().catalog());
            return target.existing().isPresent();
        });
        // History is claimed before it is written, and keeps its claim until it has really been replaced.
        if (stands && built.builds().keepsHistory()) {
            claim.accept(built.builds());
        }
        Outcome outcome;
        try {
            outcome = runner.run(node, script);
        } finally {
            if (!session.isLost()) {
                run.locks().listAgain(session);
                run.planning().cache().forget();
                run.renderer().forgetColumns();
            }
        }
        run.publisher(session)
                .publish(Plan.withoutPreview(
                        run.planning().dropSideTables(built.relation(), session.dialect(), List.of())));
        claim.accept(
                run.planning().catalog().existing(built.relation()).isPresent() ? built.builds() : NodeKind.UNLISTED);
        return outcome;
    }

    private Outcome mirror(Session session, Pipe pipe) {
        Mirrors mirrors = request.pipes().mirrors();
        Positions positions = run.warehouse().positions();
        run.publisher(session).publish(Plan.withoutPreview(mirrors.recordSlot(pipe, positions)));
        Outcome outcome = new RenamedBuild(run, session, pipe)
                .run(() -> new BuildAttempt(run, session, pipe, testsOn(session, List.of())));
        return outcome.status().isSuccess()
                ? outcome.noting("", FailureMessages.warnings(pipe, mirrors.acknowledge(pipe, positions)))
                : outcome;
    }

    private Buildable rendered(Session session, Buildable node) {
        if (!run.renderer().rendersAgain(node)) {
            return node;
        }
        return session.during(
                Phase.RENDER,
                () -> run.withTarget(session, node, target -> (Buildable)
                        run.renderer().render(session, node, run.planner().branches(target), Map.of())));
    }

    private OwnTests testsOn(Session session, List<Check> tests) {
        return new OwnTests(
                request.manifest(),
                session,
                tests,
                new DataTestRunner(session, run.warehouse().positions(), request.options()),
                run.renderer(),
                request.clock());
    }

    private Outcome test(Session session, Node test) {
        if (test instanceof UnitTest unit) {
            return new UnitTestRunner(session, request.manifest(), session::describe).run(unit);
        }
        Positions positions = run.warehouse().positions();
        DataTestRunner.Verdict verdict = new DataTestRunner(session, positions, request.options())
                .run((DataTest) test, Map.of(), Optional.empty());
        run.publisher(session).publish(Plan.withoutPreview(verdict.remember()));
        return verdict.outcome();
    }

    private PipeLoader.Task taskOf(Session session, Pipe pipe) {
        RunRequest.Pipes pipes = request.pipes();
        return new PipeLoader.Task(
                pipe.definition(),
                new PipeLoader.Destination(
                        pipe.relation(),
                        pipe.describedColumns(),
                        request.stateSchema(),
                        run.scratchNames(),
                        run.publisher(session),
                        request.log()),
                pipes.inputs(),
                new PipeLoader.FileRules(
                        pipe.unlike(request.manifest().all(Pipe.class)), pipes.allowPurge(), pipes.largeFile()),
                request.options().now());
    }

    // The pipes of one table take turns, so that load ids grow in commit order.
    private Outcome loadInTurn(Session session, Pipe pipe) {
        AtomicBoolean ready = landingTablesReady.computeIfAbsent(
                session.dialect().identity(pipe.relation()), unused -> new AtomicBoolean());
        synchronized (ready) {
            return run.locks().holding(session, pipe, List.of(), () -> load(session, pipe, ready));
        }
    }

    private Outcome load(Session session, Pipe pipe, AtomicBoolean ready) {
        PipeLoader.Task task = taskOf(session, pipe);
        if (!ready.get()) {
            if (run.planning().catalog().existing(pipe.relation()).isEmpty()) {
                PipeLoader.startOver(session, task);
            }
            new RenamedBuild(run, session, pipe)
                    .run(() -> new BuildAttempt(run, session, pipe, testsOn(session, List.of())));
            ready.set(true);
        }
        PipeLoader.Loaded loaded = PipeLoader.load(session, task);
        if (loaded.rows() > 0) {
            session.writer().refreshStatistics(pipe.relation());
        }
        return new Outcome(
                Status.SUCCESS,
                OptionalLong.of(loaded.rows()),
                loaded.detail(),
                FailureMessages.warnings(pipe, loaded.warnings()),
                Optional.empty());
    }
}
