package dev.sqlwarehouse.run;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.materialize.pipe.PipeLoader;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.run.queue.ReadyQueue;
import dev.sqlwarehouse.run.tests.DataTestRunner;
import dev.sqlwarehouse.run.tests.UnitTestRunner;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.Status;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs any node of a real run, again if it clashes with another writer. */
final class NodeRunner implements ReadyQueue.Work {
    private static final int MOST_ATTEMPTS = 4;
    private static final int LONGEST_PAUSE_MILLIS = 400;

    private final BuildAttempt.Shared shared;
    private final RunRequest request;
    private final Map<Relation, AtomicBoolean> landingTablesReady = new ConcurrentHashMap<>();

    NodeRunner(BuildAttempt.Shared shared) {
        this.shared = shared;
        this.request = shared.request();
    }

    @Override
    public List<NodeResult> run(Node node, List<Check> ownTests) {
        Map<String, NodeResult> testResults = new LinkedHashMap<>();
        NodeResult own = NodeResult.timed(
                node,
                request.clock(),
                () -> retryingConflicts(node, session -> {
                    testResults.clear();
                    if (node instanceof Pipe pipe) {
                        return load(session, pipe);
                    }
                    return node instanceof Buildable built
                            ? new BuildAttempt(shared, session, built, ownTests, testResults).run()
                            : test(session, node);
                }));
        return Stream.concat(testResults.values().stream(), Stream.of(own)).toList();
    }

    private Outcome retryingConflicts(Node node, Function<Session, Outcome> work) {
        for (int attempt = 1; ; attempt++) {
            try {
                return shared.database().withSession(work);
            } catch (DatabaseException failure) {
                if (failure.kind() != DatabaseException.Kind.CONFLICT || attempt == MOST_ATTEMPTS) {
                    throw failure;
                }
                request.log()
                        .info(node.name() + " clashed with another writer and is tried again: " + failure.getMessage());
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(
                        (long) attempt * ThreadLocalRandom.current().nextInt(LONGEST_PAUSE_MILLIS)));
            }
        }
    }

    private Outcome test(Session session, Node test) {
        if (test instanceof UnitTest unit) {
            return new UnitTestRunner(session, request.manifest(), session::describe).run(unit);
        }
        Positions positions = shared.warehouse().positions();
        DataTestRunner.Verdict verdict =
                new DataTestRunner(session, positions, request.options()).run((DataTest) test, Map.of(), true);
        shared.publisher(session).publish(Plan.withoutPreview(verdict.remember()));
        return verdict.outcome();
    }

    private PipeLoader.Task taskOf(Session session, Pipe pipe) {
        RunRequest.PipeSurroundings outside = request.pipes();
        return new PipeLoader.Task(
                pipe.definition(),
                pipe.storage(),
                pipe.target().info().properties().columns(),
                outside.baseDirectory(),
                request.stateSchema(),
                shared.scratchNames(),
                outside.allowPurge(),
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
                new BuildAttempt(shared, session, pipe, List.of(), new HashMap<>()).run();
                ready.set(true);
            }
            PipeLoader.Loaded loaded = PipeLoader.load(session, task);
            return new Outcome(
                    Status.SUCCESS,
                    OptionalLong.of(loaded.rows()),
                    loaded.detail(),
                    FailureMessages.warnings(pipe, loaded.warnings()),
                    Optional.empty());
        }
    }
}
