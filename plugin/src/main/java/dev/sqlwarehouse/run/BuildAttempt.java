package dev.sqlwarehouse.run;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.manifest.config.Accessories;
import dev.sqlwarehouse.materialize.Planner;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Publisher;
import dev.sqlwarehouse.materialize.plan.Round;
import dev.sqlwarehouse.materialize.plan.ScratchNames;
import dev.sqlwarehouse.materialize.plan.SessionWorkbench;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.run.tests.DataTestRunner;
import dev.sqlwarehouse.run.tests.UnitTestRunner;
import dev.sqlwarehouse.state.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** One attempt to build one node on one session: plan, test, publish, for each of its rounds. */
final class BuildAttempt {
    /** What all builds of a run share. */
    record Shared(
            RunRequest request,
            Database database,
            WarehouseState warehouse,
            Upstream upstream,
            ScratchNames scratchNames) {
        Publisher publisher(Session session) {
            return new Publisher(session, database, upstream.catalog(), warehouse.positions());
        }
    }

    /** Leaves a transaction that holds rows which failed their tests. */
    private static final class HeldBack extends WarehouseException {
        private static final long serialVersionUID = 1L;

        HeldBack(String why) {
            super(why, "");
        }
    }

    private final Shared shared;
    private final RunRequest request;
    private final WarehouseState warehouse;
    private final Session session;
    private final Buildable node;
    private final List<Check> ownTests;
    private final Map<String, NodeResult> testResults;
    private final List<Plan> published = new ArrayList<>();
    private long rows;

    BuildAttempt(
            Shared shared, Session session, Buildable node, List<Check> ownTests, Map<String, NodeResult> testResults) {
        this.shared = shared;
        this.request = shared.request();
        this.warehouse = shared.warehouse();
        this.session = session;
        this.node = node;
        this.ownTests = ownTests;
        this.testResults = testResults;
    }

    Outcome run() {
        try {
            var unitTests = new UnitTestRunner(session, request.manifest(), session::describe);
            runTests(UnitTest.class, unitTests::run, "so it was not built");
            List<Round> rounds = rounds();
            for (int round = 0; round < rounds.size(); round++) {
                runRound(rounds.get(round), round == 0, round == rounds.size() - 1);
            }
        } catch (HeldBack held) {
            return Outcome.error("not published", FailureMessages.describe(node, held));
        }
        annotate();
        Plan last = published.get(published.size() - 1);
        return new Outcome(
                Status.SUCCESS,
                node.kind() == NodeKind.VIEW ? OptionalLong.empty() : OptionalLong.of(rows),
                (published.size() > 1 ? published.size() + " batches " : "") + last.detail(),
                FailureMessages.warnings(
                        node,
                        published.stream()
                                .flatMap(plan -> plan.warnings().stream())
                                .distinct()
                                .toList()),
                Optional.empty());
    }

    private List<Round> rounds() {
        try (Workbench bench = bench()) {
            return new Planner(request.options(), shared.upstream())
                    .rounds(target(bench), ownTests.stream().anyMatch(DataTest.class::isInstance));
        }
    }

    private void runRound(Round round, boolean first, boolean last) {
        Accessories accessories = node.storage().accessories();
        // A claim on history goes before the rows, and is given up after them, so that a crash between errs on the safe
        // side.
        boolean claimsFirst = node.kind().keepsHistory();
        Publisher publisher = shared.publisher(session);
        try (Workbench bench = bench()) {
            Plan plan = HookRunner.around(
                    session, first ? accessories.before() : List.of(), last ? accessories.after() : List.of(), () -> {
                        Plan tested = test(round.plan(target(bench)));
                        publisher.verifyLock();
                        if (claimsFirst) {
                            claim();
                        }
                        long written = publisher.apply(tested);
                        rows += tested.rows().orElse(written);
                        return tested;
                    });
            publisher.committed(plan);
            claim();
            published.add(plan);
        }
    }

    private Plan test(Plan plan) {
        if (plan.preview().isEmpty()) {
            return plan;
        }
        var runner = new DataTestRunner(session, warehouse.positions(), request.options());
        boolean exists = shared.upstream().catalog().existing(node.relation()).isPresent();
        List<Step> remember = new ArrayList<>();
        runTests(
                DataTest.class,
                test -> {
                    DataTestRunner.Verdict verdict =
                            runner.run(test, previews(plan.preview().get()), exists);
                    remember.addAll(verdict.remember());
                    return verdict.outcome();
                },
                exists ? "so " + node.relation() + " keeps its previous rows" : "so it was not created");
        return plan.followedBy(remember);
    }

    // A source may be another name for this node's table.
    private Map<String, String> previews(String rows) {
        Map<String, String> previews = new HashMap<>(Map.of(node.id(), rows));
        request.manifest().dag().childrenOf(node.id()).stream()
                .filter(child -> request.manifest().node(child) instanceof Source)
                .forEach(source -> previews.put(source, rows));
        return previews;
    }

    private <C extends Check> void runTests(Class<C> kind, Function<C, Outcome> runner, String consequence) {
        ownTests.stream()
                .filter(kind::isInstance)
                .forEach(test -> testResults.put(
                        test.id(), NodeResult.timed(test, request.clock(), () -> runner.apply(kind.cast(test)))));
        long failed = testResults.values().stream()
                .filter(result -> result.status().isFailure())
                .count();
        if (failed > 0) {
            throw new HeldBack("it failed " + Spelling.count(failed, "test") + ", " + consequence);
        }
    }

    // Apart from the rows, since DuckDB cannot alter a table in the transaction that updated it.
    private void annotate() {
        Accessories accessories = node.storage().accessories();
        boolean due = published.stream().anyMatch(plan -> !plan.steps().isEmpty())
                || !warehouse.history().isCurrent(node);
        if (due && accessories.comments().size() + accessories.grants().size() > 0) {
            RelationKind kind = node.kind() == NodeKind.VIEW ? RelationKind.VIEW : RelationKind.TABLE;
            session.atomically(() -> {
                session.comment(node.relation(), kind, accessories.comments());
                session.grant(node.relation(), accessories.grants());
                return kind;
            });
        }
    }

    private void claim() {
        warehouse.owners().claim(session, request.manifest().project(), List.of(node));
    }

    private BuildTarget target(Workbench bench) {
        return warehouse.target(node, shared.upstream().catalog(), bench);
    }

    private Workbench bench() {
        return new SessionWorkbench(session, node.storage(), shared.scratchNames(), request.log());
    }
}
