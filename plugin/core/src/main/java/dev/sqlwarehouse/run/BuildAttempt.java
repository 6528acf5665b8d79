package dev.sqlwarehouse.run;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Retries;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.materialize.changes.SourceLog;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Round;
import dev.sqlwarehouse.run.exports.Exports;
import dev.sqlwarehouse.run.tests.OwnTests;
import dev.sqlwarehouse.state.RunHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** Takes one node through its rounds on one session, and says what came of it. Only what has not committed is retried. */
final class BuildAttempt {
    private static final String PAST_UNDOING = "after a post_hook that cannot be undone changed its published rows";

    private final RunContext run;
    private final Session session;
    private final Buildable node;
    private final OwnTests tests;
    private final Retries retries;
    private final List<Plan> published = new ArrayList<>();

    BuildAttempt(RunContext run, Session session, Buildable node, OwnTests tests) {
        this.run = run;
        this.session = session;
        this.node = node;
        this.tests = tests;
        this.retries = new Retries(node.name(), run.request().log());
    }

    Outcome run() {
        String exported;
        try {
            tests.runUnitTests();
            build();
            exported = run.request().confinement().isSandbox()
                    ? ""
                    : new Exports(run.publisher(session), node)
                            .write(run.request().pipes().exports());
        } catch (OwnTests.Failed failed) {
            publish(tests.afterRollback());
            return Outcome.error(
                    published.isEmpty() ? "not published" : RunHistory.PUBLISHED,
                    FailureMessages.describe(node, failed));
        } catch (WarehouseException failure) {
            if (!hasWritten()) {
                throw failure;
            }
            return Outcome.error(
                    RunHistory.PUBLISHED,
                    FailureMessages.describe(node, failure)
                            + "\nWhat the node had written before that is published, and stays.");
        } finally {
            if (node.storage().allHooks().findAny().isPresent()) {
                run.planning().cache().forget();
                run.renderer().forgetColumns();
            }
        }
        return new Outcome(
                        Status.SUCCESS,
                        node.kind() == NodeKind.VIEW
                                ? OptionalLong.empty()
                                : OptionalLong.of(published.stream()
                                        .mapToLong(plan -> plan.rows().orElseThrow())
                                        .sum()),
                        (published.size() > 1 ? published.size() + " batches " : "")
                                + published.get(published.size() - 1).detail(),
                        FailureMessages.warnings(
                                node,
                                published.stream()
                                        .flatMap(plan -> plan.warnings().stream())
                                        .distinct()
                                        .toList()),
                        Optional.empty())
                .followedBy(exported);
    }

    boolean hasPublished() {
        return !published.isEmpty();
    }

    private boolean hasWritten() {
        return published.stream().anyMatch(plan -> !plan.steps().isEmpty());
    }

    private void build() {

        RunRequest request = run.request();
        List<Round> rounds =
                run.withTarget(session, node, target -> run.plannerOf(node).rounds(target, tests.readRows()));
        boolean incremental = run.withTarget(session, node, run.planner()::isIncremental);
        var runner = new HookRunner(session, retries, request, List.of());
        var hooks = new BuildHooks(
                session,
                node,
                node.storage().hooks(incremental),
                tests,
                runner,
                request.manifest(),
                run.warehouse().positions());
        request.confinement().refuseWithoutStartStatements(node, request.manifest(), session);
        hooks.prepare();
        tests.countBefore(run.planning().catalog().existing(node.relation()).isPresent());
        hooks.runBefore(hooks.outside());
        if (!request.confinement().isSandbox()) {
            SourceLog.readBy(run.planning(), session.dialect(), node).forEach(log -> log.install(session));
        }

        // Where the relation stays from run to run, its hooks already allow for what they made before.
        boolean fromNothing =
                !incremental && node.kind() != NodeKind.DYNAMIC && !node.kind().isIrreplaceable();
        var publisher = new RoundPublisher(run, session, node, tests, hooks);
        for (int index = 0; index < rounds.size(); index++) {
            Hooks own = hooks.inside(index, rounds.size());
            Set<Attachment> leftBehind = fromNothing && index == 0 ? hooks.attached() : Set.of();
            publishRound(rounds.get(index), round -> publisher.publish(round, own, leftBehind));
        }

        boolean hooksFollow = !hooks.outside().after().isEmpty();
        if (hooksFollow) {
            List<Step> attached = hooks.runAfter(hooks.outside(), PAST_UNDOING);
            retries.run(() -> publish(attached));
        }
        retries.run(this::comment);
        if (hooksFollow) {
            publish(tests.judge(node, Optional.empty(), PAST_UNDOING));
        }
    }

    private void publishRound(Round round, Function<Round, Plan> publisher) {
        try {
            published.add(retries.of(() -> publisher.apply(round)));
        } catch (DatabaseException failure) {
            Round other =
                    run.planner().fallback(node, session.dialect(), failure).orElseThrow(() -> failure);
            published.add(retries.of(() -> publisher.apply(other)));
        }
        List<Step> steps = published.get(published.size() - 1).steps();
        // A table that was replaced got its statistics as it was staged.
        if (steps.stream().anyMatch(Step.Write.class::isInstance)
                && steps.stream().noneMatch(Step.Replace.class::isInstance)) {
            retries.run(() -> session.writer().refreshStatistics(node.relation()));
        }
    }

    /** Comments are written apart from the rows, since DuckDB cannot alter a table in the transaction that updated it. */
    private void comment() {
        if (!node.storage().comments().isEmpty()
                && (hasWritten() || !run.warehouse().history().isCurrent(node))) {
            RelationKind kind = node.kind() == NodeKind.VIEW ? RelationKind.VIEW : RelationKind.TABLE;
            session.inTransaction(() -> session.writer()
                    .comment(node.relation(), kind, node.storage().comments()));
        }
    }

    private void publish(List<Step> steps) {
        run.publisher(session).publish(Plan.withoutPreview(steps));
    }
}
