package dev.sqlwarehouse.run;

import dev.sqlwarehouse.compile.Aftercare;
import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.Check;
import dev.sqlwarehouse.compile.DataTest;
import dev.sqlwarehouse.compile.UnitTest;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.materialize.Plan;
import dev.sqlwarehouse.materialize.Planner;
import dev.sqlwarehouse.materialize.Protection;
import dev.sqlwarehouse.materialize.ScratchNames;
import dev.sqlwarehouse.materialize.SessionWorkbench;
import dev.sqlwarehouse.materialize.Site;
import dev.sqlwarehouse.materialize.Upstream;
import dev.sqlwarehouse.materialize.Workbench;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** One attempt to build one node on one session: plan, test, publish, for each of its rounds. */
final class NodeBuild {
    /** What all builds of a run share. */
    record Shared(RunRequest request, Database database, Survey survey, Upstream upstream, ScratchNames scratchNames) {}

    /** Leaves a transaction that holds rows which failed their tests. */
    private static final class HeldBack extends WarehouseException {
        private static final long serialVersionUID = 1L;

        HeldBack(String why) {
            super(why, "");
        }
    }

    private final Shared shared;
    private final RunRequest request;
    private final Survey survey;
    private final Session session;
    private final Buildable node;
    private final List<Check> ownTests;
    private final Map<String, NodeResult> testResults;
    private final List<Plan> published = new ArrayList<>();
    private long rows;

    NodeBuild(
            Shared shared, Session session, Buildable node, List<Check> ownTests, Map<String, NodeResult> testResults) {
        this.shared = shared;
        this.request = shared.request();
        this.survey = shared.survey();
        this.session = session;
        this.node = node;
        this.ownTests = ownTests;
        this.testResults = testResults;
    }

    Outcome run() {
        try {
            var unitTests = new UnitTestRunner(session, request.manifest(), session::describe);
            runTests(UnitTest.class, unitTests::run, "so it was not built");
            List<Planner.Round> rounds = rounds();
            for (int round = 0; round < rounds.size(); round++) {
                runRound(rounds.get(round), round == 0, round == rounds.size() - 1);
            }
        } catch (HeldBack held) {
            return Outcome.error("not published", Failures.describe(node, held));
        }
        annotate();
        Plan last = published.get(published.size() - 1);
        return new Outcome(
                Status.SUCCESS,
                node.kind().equals("view") ? OptionalLong.empty() : OptionalLong.of(rows),
                (published.size() > 1 ? published.size() + " batches " : "") + last.detail(),
                Failures.warnings(
                        node,
                        published.stream()
                                .flatMap(plan -> plan.warnings().stream())
                                .distinct()
                                .toList()),
                Optional.empty());
    }

    private List<Planner.Round> rounds() {
        try (Workbench bench = bench()) {
            return new Planner(request.options(), shared.upstream())
                    .rounds(site(bench), ownTests.stream().anyMatch(DataTest.class::isInstance));
        }
    }

    private void runRound(Planner.Round round, boolean first, boolean last) {
        Aftercare aftercare = node.storage().aftercare();
        // A claim on history goes before the rows, and is given up after them, so that a crash between errs on the safe
        // side.
        boolean claimsFirst = Protection.keepsHistory(node.kind());
        try (Workbench bench = bench()) {
            Plan plan = Hooks.around(
                    session, first ? aftercare.before() : List.of(), last ? aftercare.after() : List.of(), () -> {
                        Plan tested = test(round.plan(site(bench)));
                        shared.database().verifyLock();
                        if (claimsFirst) {
                            claim();
                        }
                        long written = tested.steps().isEmpty() ? 0 : session.publish(tested.steps());
                        rows += tested.rows().orElse(written);
                        return tested;
                    });
            survey.positions().committed(plan.steps());
            shared.upstream().catalog().published(node.relation(), plan.steps());
            claim();
            published.add(plan);
        }
    }

    private Plan test(Plan plan) {
        if (plan.preview().isEmpty()) {
            return plan;
        }
        var runner = new TestRunner(session, survey.positions(), request.options());
        boolean exists = shared.upstream().catalog().occupant(node.relation()).isPresent();
        List<Step> remember = new ArrayList<>();
        runTests(
                DataTest.class,
                test -> {
                    // On one line, so that an error's line is still the test's own.
                    TestRunner.Verdict verdict = runner.run(
                            test, Map.of(node.relation(), plan.preview().get().replace('\n', ' ')), exists);
                    remember.addAll(verdict.remember());
                    return verdict.outcome();
                },
                exists ? "so " + node.relation() + " keeps its previous rows" : "so it was not created");
        return plan.followedBy(remember);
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
        Aftercare aftercare = node.storage().aftercare();
        boolean due = published.stream().anyMatch(plan -> !plan.steps().isEmpty())
                || !survey.history().isCurrent(node);
        if (due && aftercare.comments().size() + aftercare.grants().size() > 0) {
            RelationKind kind = node.kind().equals("view") ? RelationKind.VIEW : RelationKind.TABLE;
            session.atomically(() -> {
                session.comment(node.relation(), kind, aftercare.comments());
                session.grant(node.relation(), aftercare.grants());
                return kind;
            });
        }
    }

    private void claim() {
        survey.owners().claim(session, request.manifest().project(), List.of(node));
    }

    private Site site(Workbench bench) {
        return survey.site(node, shared.upstream().catalog(), bench);
    }

    private Workbench bench() {
        return new SessionWorkbench(session, node.storage(), shared.scratchNames(), request.log());
    }
}
