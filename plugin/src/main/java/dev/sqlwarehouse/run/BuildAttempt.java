package dev.sqlwarehouse.run;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Retries;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.config.Accessories;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.materialize.Planner;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Publisher;
import dev.sqlwarehouse.materialize.plan.Round;
import dev.sqlwarehouse.materialize.plan.ScratchNames;
import dev.sqlwarehouse.materialize.plan.SessionWorkbench;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.run.templates.NodeRenderer;
import dev.sqlwarehouse.run.tests.OwnTests;
import dev.sqlwarehouse.state.Owners;
import dev.sqlwarehouse.state.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Builds one node on one session: hooks, then plan, test and publish for each of its rounds. Only what has not committed is retried. */
final class BuildAttempt {
    /** What all builds of a run share. */
    record Shared(
            RunRequest request,
            Database database,
            WarehouseState warehouse,
            Upstream upstream,
            ScratchNames scratchNames,
            NodeRenderer renderer) {
        Publisher publisher(Session session) {
            return new Publisher(session, database, upstream.catalog(), warehouse.positions());
        }
    }

    private static final String PAST_UNDOING = "after a post_hook that cannot be undone changed its published rows";

    private final Shared shared;
    private final WarehouseState warehouse;
    private final Session session;
    private final Buildable node;
    private final OwnTests tests;
    private final Publisher publisher;
    private final Retries retries;
    private final HookRunner hookRunner;
    private final Predicate<Hook> shapesBefore;
    private final Predicate<Hook> shapesAfter;
    private final HookAttachments madeByHooks;
    private final List<Plan> published = new ArrayList<>();
    private long rows;

    BuildAttempt(Shared shared, Session session, Buildable node, OwnTests tests) {
        this.shared = shared;
        this.warehouse = shared.warehouse();
        this.session = session;
        this.node = node;
        this.tests = tests;
        this.publisher = shared.publisher(session);
        this.retries = new Retries(node.name(), shared.request().log());
        this.hookRunner = new HookRunner(session, retries, shared.request().confinement(), List.of());
        this.shapesBefore = shared.request().manifest().shapesRowsOf(node, true);
        this.shapesAfter = shared.request().manifest().shapesRowsOf(node, false);
        this.madeByHooks = new HookAttachments(session, warehouse.positions(), node.relation());
    }

    Outcome run() {
        try {
            tests.runUnitTests();
            build();
        } catch (OwnTests.Failed failed) {
            publisher.publish(Plan.withoutPreview(tests.afterRollback()));
            return Outcome.error(
                    published.isEmpty() ? "not published" : "published", FailureMessages.describe(node, failed));
        } catch (WarehouseException failure) {
            if (published.stream().allMatch(plan -> plan.steps().isEmpty())) {
                throw failure;
            }
            return Outcome.error(
                    "published",
                    FailureMessages.describe(node, failure)
                            + "\nWhat the node had written before that is published, and stays.");
        } finally {
            if (!node.storage().accessories().hooks(true).isEmpty() || Upstream.hasHooks(node)) {
                shared.upstream().looks().forget();
                shared.renderer().forgetColumns();
            }
        }
        return new Outcome(
                Status.SUCCESS,
                node.kind() == NodeKind.VIEW ? OptionalLong.empty() : OptionalLong.of(rows),
                (published.size() > 1 ? published.size() + " batches " : "")
                        + published.get(published.size() - 1).detail(),
                FailureMessages.warnings(
                        node,
                        published.stream()
                                .flatMap(plan -> plan.warnings().stream())
                                .distinct()
                                .toList()),
                Optional.empty());
    }

    boolean hasPublished() {
        return !published.isEmpty();
    }

    private void build() {
        var planner = new Planner(shared.request().options(), shared.upstream());
        List<Round> rounds;
        boolean incremental;
        try (Workbench bench = bench()) {
            rounds = planner.rounds(target(bench), tests.readRows());
            incremental = planner.isIncremental(target(bench));
        }
        Hooks written = node.storage().accessories().hooks(incremental);
        var hooks = new Hooks(
                written.before(),
                written.after().stream()
                        .flatMap(hook -> hook.splitAround(node.relation()).stream())
                        .toList());
        Hooks inside = session.dialect().hasTransactions() ? hooks.only(true) : Hooks.NONE;
        Hooks outside = session.dialect().hasTransactions() ? hooks.only(false) : hooks;
        shared.request()
                .confinement()
                .refuseWithoutStartStatements(node, shared.request().manifest(), session);
        hookRunner.refuseUnconfined(hooks, shapesBefore, shapesAfter);
        if (hooks.changeSession()) {
            session.retire();
        }
        // Where the relation stays from run to run, its hooks already allow for what they made before.
        boolean fromNothing =
                !incremental && node.kind() != NodeKind.DYNAMIC && !node.kind().isIrreplaceable();
        tests.countBefore(exists());

        hookRunner.run(outside.before(), shapesBefore);
        for (int index = 0; index < rounds.size(); index++) {
            Round round = rounds.get(index);
            var own = new Hooks(
                    index == 0 ? inside.before() : List.of(), index == rounds.size() - 1 ? inside.after() : List.of());
            Set<String> leftBehind = fromNothing && index == 0 ? madeByHooks.recorded() : Set.of();
            try {
                retries.run(() -> publish(round, own, leftBehind));
            } catch (DatabaseException failure) {
                Round other = planner.fallback(node, failure).orElseThrow(() -> failure);
                retries.run(() -> publish(other, own, leftBehind));
            }
            refreshStatistics(published.get(index));
        }
        if (!outside.after().isEmpty()) {
            Plan record =
                    Plan.withoutPreview(madeByHooks.watching(outside.after(), hook -> runAfter(hook, PAST_UNDOING)));
            retries.run(() -> publisher.publish(record));
        }
        retries.run(this::annotate);
        if (!outside.after().isEmpty()) {
            publisher.publish(Plan.withoutPreview(tests.judge(node, Optional.empty(), PAST_UNDOING)));
        }
    }

    private void publish(Round round, Hooks hooks, Set<String> leftBehind) {
        Owners.Pending claim = warehouse
                .owners()
                .prepareClaim(session, shared.request().manifest().project(), List.of(node));
        String consequence = !exists()
                ? "so it was not created"
                : "so " + node.relation() + " keeps its previous "
                        + (node.kind() == NodeKind.VIEW ? "definition" : "rows");
        try (Workbench bench = bench()) {
            BuildTarget target = target(bench).leavingBehind(leftBehind);
            Supplier<Plan> work = () -> {
                hookRunner.run(hooks.before(), shapesBefore);
                Plan plan = recordingSql(round.plan(target));
                if (hooks.after().isEmpty() && plan.preview().isPresent()) {
                    plan = plan.followedBy(tests.judge(node, plan.preview(), consequence));
                }
                List<Step> grants = grantsFor(plan);
                plan = hooks.after().isEmpty() ? plan.followedBy(grants) : plan;
                long written = publisher.apply(claiming(plan, claim));
                List<Step> more =
                        new ArrayList<>(madeByHooks.watching(hooks.after(), hook -> runAfter(hook, consequence)));
                if (!hooks.after().isEmpty()) {
                    more.addAll(tests.judge(node, Optional.empty(), consequence));
                    more.addAll(grants);
                }
                publisher.apply(Plan.withoutPreview(more));
                return plan.followedBy(more).counting(plan.rows().orElse(written));
            };
            Plan plan = hooks.isEmpty() && madeByHooks.recorded().isEmpty() ? work.get() : inOneTransaction(work);
            publisher.committed(plan);
            warehouse.owners().committed(claim);
            rows += plan.rows().orElseThrow();
            published.add(plan);
        }
    }

    private void runAfter(Hook hook, String consequence) {
        if (tests.readRows() && hook.mayHandOnRowsOf(node.relation())) {
            tests.judge(node, Optional.empty(), consequence);
        }
        hookRunner.run(List.of(hook), shapesAfter);
    }

    /** Grants commit with the rows, so that no column is ever readable under the grants of the table before. */
    private List<Step> grantsFor(Plan plan) {
        Map<String, List<String>> grants = node.storage().accessories().grants();
        boolean due = !plan.steps().isEmpty() || !warehouse.history().isCurrent(node);
        return due && !grants.isEmpty() && session.dialect().grantSupport() == Dialect.GrantSupport.APPLIED
                ? List.of(new Step.Grant(node.relation(), grants))
                : List.of();
    }

    // A dynamic table looks through a view by its SQL, so that is recorded with the view, and is unknown while the two
    // may differ.
    private Plan recordingSql(Plan plan) {
        List<Step> save = node.kind() == NodeKind.VIEW && shared.renderer().rendersAgain(node)
                ? warehouse.lastSql().save(node, shared.request().pipes().secrets())
                : List.of();
        if (save.isEmpty() || session.dialect().hasTransactions()) {
            return plan.followedBy(save);
        }
        publisher.publish(Plan.withoutPreview(List.of(warehouse.lastSql().forget(node))));
        return plan.followedBy(
                warehouse.lastSql().save(node, shared.request().pipes().secrets()));
    }

    // A dynamic table reads its inputs several times, and they must agree, hooks or not.
    private Plan inOneTransaction(Supplier<Plan> work) {
        return node.kind() == NodeKind.DYNAMIC
                ? session.atOneInstant(
                        shared.upstream().manifest().inputsOf(node).stream()
                                .map(Upstream::relationOf)
                                .toList(),
                        () -> session.atomically(work))
                : session.atomically(work);
    }

    // Without transactions a crash may fall between the two, so a claim on history goes before the rows and is given up
    // after them.
    private Plan claiming(Plan plan, Owners.Pending claim) {
        // A table that is recorded as a view would pass for someone else's.
        boolean wasView = warehouse
                .owners()
                .of(node.relation())
                .filter(owner -> owner.kind() == NodeKind.VIEW)
                .isPresent();
        return node.kind().keepsHistory() || wasView
                ? plan.withSteps(claim.steps()).followedBy(plan.steps())
                : plan.followedBy(claim.steps());
    }

    private void refreshStatistics(Plan plan) {
        if (plan.steps().stream().anyMatch(Step.Write.class::isInstance)) {
            retries.run(() -> session.refreshStatistics(node.relation()));
        }
    }

    // Apart from the rows, since DuckDB cannot alter a table in the transaction that updated it.
    private void annotate() {
        Accessories accessories = node.storage().accessories();
        boolean due = published.stream().anyMatch(plan -> !plan.steps().isEmpty())
                || !warehouse.history().isCurrent(node);
        if (due && !accessories.comments().isEmpty()) {
            RelationKind kind = node.kind() == NodeKind.VIEW ? RelationKind.VIEW : RelationKind.TABLE;
            session.atomically(() -> {
                session.comment(node.relation(), kind, accessories.comments());

                return kind;
            });
        }
    }

    private boolean exists() {
        return shared.upstream().catalog().existing(node.relation()).isPresent();
    }

    private BuildTarget target(Workbench bench) {
        return warehouse.target(node, shared.upstream().catalog(), bench);
    }

    private Workbench bench() {
        return new SessionWorkbench(
                session, node.storage(), shared.scratchNames(), shared.request().log());
    }
}
