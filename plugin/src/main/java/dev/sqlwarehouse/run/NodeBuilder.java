package dev.sqlwarehouse.run;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.DataTest;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.materialize.Plan;
import dev.sqlwarehouse.materialize.Planner;
import dev.sqlwarehouse.materialize.Protection;
import dev.sqlwarehouse.materialize.ScratchNames;
import dev.sqlwarehouse.materialize.SessionWorkbench;
import dev.sqlwarehouse.materialize.Site;
import dev.sqlwarehouse.materialize.Workbench;
import dev.sqlwarehouse.state.Owners;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Takes one node through inspect, plan, test and publish. */
final class NodeBuilder implements ReadyQueue.Work {
    private static final int MOST_ATTEMPTS = 4;
    private static final int LONGEST_PAUSE_MILLIS = 400;

    private final RunRequest request;
    private final Database database;
    private final Owners owners;
    private final Catalog catalog;
    private final ScratchNames scratchNames;

    NodeBuilder(RunRequest request, Database database, Owners owners, Catalog catalog, ScratchNames scratchNames) {
        this.request = request;
        this.database = database;
        this.owners = owners;
        this.catalog = catalog;
        this.scratchNames = scratchNames;
    }

    @Override
    public List<NodeResult> run(Node node, List<DataTest> ownTests) {
        List<NodeResult> results = new ArrayList<>();
        NodeResult own = NodeResult.timed(
                node,
                request.clock(),
                () -> retryingConflicts(node, session -> {
                    results.clear();
                    return node instanceof DataTest test
                            ? TestRunner.run(session, test, Map.of())
                            : build(session, (Buildable) node, ownTests, results);
                }));
        results.add(own);
        return results;
    }

    @Override
    public void cancel() {
        database.cancel();
    }

    private Outcome retryingConflicts(Node node, Function<Session, Outcome> work) {
        for (int attempt = 1; ; attempt++) {
            try {
                return database.withSession(work);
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

    private Outcome build(Session session, Buildable node, List<DataTest> ownTests, List<NodeResult> testResults) {
        try (Workbench bench = new SessionWorkbench(session, node.storage(), scratchNames, request.log())) {
            var site = new Site(node, catalog.occupant(node.relation()), bench);
            Protection.check(site, owners.of(node.relation()).map(Owners.Owner::kind), request.options());
            Plan plan = Planner.plan(site, request.options(), !ownTests.isEmpty());
            plan.preview()
                    .ifPresent(preview -> ownTests.forEach(test -> testResults.add(NodeResult.timed(
                            test,
                            request.clock(),
                            () -> TestRunner.run(session, test, Map.of(node.relation(), preview))))));
            long failed = testResults.stream()
                    .filter(result -> result.status().isFailure())
                    .count();
            if (failed > 0) {
                String kept = site.occupant().isPresent()
                        ? node.relation() + " keeps its previous rows"
                        : "it was not created";
                String why = "the new rows failed " + Spelling.count(failed, "test") + ", so " + kept;
                return Outcome.error("not published", new Problem(node.info().location(), why, "").toString());
            }
            return published(node, plan, publish(session, node, plan));
        }
    }

    // A claim on history goes before the rows, and is given up after them, so that a crash between errs on the safe
    // side.
    private long publish(Session session, Buildable node, Plan plan) {
        database.verifyLock();
        if (Protection.keepsHistory(node.kind())) {
            owners.claim(session, request.manifest().project(), List.of(node));
        }
        long rows = plan.steps().isEmpty() ? 0 : session.publish(plan.steps());
        owners.claim(session, request.manifest().project(), List.of(node));
        return rows;
    }

    private static Outcome published(Buildable node, Plan plan, long written) {
        OptionalLong rows =
                plan.rows().isPresent() || written < 0 || node.kind().equals("view")
                        ? plan.rows()
                        : OptionalLong.of(written);
        String warnings = plan.warnings().stream()
                .map(warning -> new Problem(node.info().location(), warning, "").toString())
                .collect(joining("\n"));
        return new Outcome(Status.SUCCESS, rows, plan.detail(), warnings, Optional.empty());
    }
}
