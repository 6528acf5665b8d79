package dev.sqlwarehouse.run;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.Check;
import dev.sqlwarehouse.compile.DataTest;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.compile.Pipe;
import dev.sqlwarehouse.compile.UnitTest;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.materialize.PipeLoader;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Positions;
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
final class NodeBuilder implements ReadyQueue.Work {
    private static final int MOST_ATTEMPTS = 4;
    private static final int LONGEST_PAUSE_MILLIS = 400;

    private final NodeBuild.Shared shared;
    private final RunRequest request;
    private final Map<Relation, AtomicBoolean> landingTablesReady = new ConcurrentHashMap<>();

    NodeBuilder(NodeBuild.Shared shared) {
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
                            ? new NodeBuild(shared, session, built, ownTests, testResults).run()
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
        Positions positions = shared.survey().positions();
        TestRunner.Verdict verdict =
                new TestRunner(session, positions, request.options()).run((DataTest) test, Map.of(), true);
        if (!verdict.remember().isEmpty()) {
            session.publish(verdict.remember());
            positions.committed(verdict.remember());
        }
        return verdict.outcome();
    }

    private PipeLoader.Task taskOf(Pipe pipe) {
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
                shared.database()::verifyLock,
                request.log());
    }

    // The pipes of one table take turns, so that load ids grow in commit order.
    private Outcome load(Session session, Pipe pipe) {
        AtomicBoolean ready = landingTablesReady.computeIfAbsent(
                session.dialect().identity(pipe.relation()), unused -> new AtomicBoolean());
        synchronized (ready) {
            PipeLoader.Task task = taskOf(pipe);
            if (!ready.get()) {
                if (shared.upstream().catalog().occupant(pipe.relation()).isEmpty()) {
                    PipeLoader.startOver(session, task);
                }
                new NodeBuild(shared, session, pipe, List.of(), new HashMap<>()).run();
                ready.set(true);
            }
            PipeLoader.Loaded loaded = PipeLoader.load(session, task);
            return new Outcome(
                    Status.SUCCESS,
                    OptionalLong.of(loaded.rows()),
                    loaded.detail(),
                    Failures.warnings(pipe, loaded.warnings()),
                    Optional.empty());
        }
    }
}
