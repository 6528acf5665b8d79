package dev.sqlwarehouse.run;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Publisher;
import dev.sqlwarehouse.materialize.plan.Round;
import dev.sqlwarehouse.run.exports.Exports;
import dev.sqlwarehouse.run.locks.PublishedDefinitions;
import dev.sqlwarehouse.run.tests.OwnTests;
import dev.sqlwarehouse.state.Owners;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Plans, tests and publishes one round of a node, together with all that must commit with its rows. */
record RoundPublisher(RunContext run, Session session, Buildable node, OwnTests tests, BuildHooks hooks) {
    /** {@code leftBehind} are the attachments that a new table is not to get, since its hooks will make them again. */
    Plan publish(Round round, Hooks own, Set<Attachment> leftBehind) {
        Publisher publisher = run.publisher(session);
        Owners owners = run.warehouse().owners();
        Owners.Pending claim =
                owners.prepareClaim(session, run.request().manifest().project(), List.of(node));
        return run.withTarget(session, node, target -> {
            BuildTarget fresh = target.leavingBehind(leftBehind);
            // A dynamic table reads its inputs at one instant, which only a pre-hook makes its publish share.
            Optional<Plan> planned =
                    node.kind() == NodeKind.DYNAMIC && own.before().isEmpty()
                            ? Optional.of(round.plan(fresh))
                            : Optional.empty();
            Supplier<Plan> work =
                    () -> write(again -> planned.orElseGet(() -> round.plan(again)), fresh, own, claim, publisher);
            Plan plan = own.isEmpty() && hooks.attached().isEmpty()
                    ? work.get()
                    : planned.isPresent() ? session.atomically(work) : inOneTransaction(work);
            publisher.committed(plan);
            owners.committed(claim);
            return plan;
        });
    }

    /** Without post-hooks the tests read the plan's preview. With them, they read what the hooks leave. */
    private Plan write(Round round, BuildTarget target, Hooks own, Owners.Pending claim, Publisher publisher) {
        String consequence = target.existing().isEmpty()
                ? "so it was not created"
                : "so " + node.relation() + " keeps its previous "
                        + (node.kind() == NodeKind.VIEW ? "definition" : "rows");
        boolean hooksFollow = !own.after().isEmpty();
        hooks.runBefore(own);
        Plan plan = round.plan(target);
        var definitions = new PublishedDefinitions(
                run.planning(), run.warehouse().history(), run.request().selected());
        if (node.kind() == NodeKind.INCREMENTAL) {
            run.locks().catchUpOnPositions(session);
            definitions.refuseOthersAbove(node);
        }
        plan = new Exports(publisher, node).outdating(plan).followedBy(definitions.record(node));
        if (node.kind() == NodeKind.VIEW && run.renderer().rendersAgain(node)) {
            plan = plan.followedBy(run.sqlRecords().ofView(node, publisher));
        }
        if (!hooksFollow && plan.preview().isPresent()) {
            plan = plan.followedBy(tests.judge(node, plan.preview(), consequence));
        }
        List<Step> grants = grantsFor(plan);
        plan = hooksFollow ? plan : plan.followedBy(grants);
        long written = publisher.apply(claiming(plan, claim));

        List<Step> later = new ArrayList<>(hooks.runAfter(own, consequence));
        if (hooksFollow) {
            later.addAll(tests.judge(node, Optional.empty(), consequence));
            later.addAll(grants);
        }
        publisher.apply(Plan.withoutPreview(later));
        return plan.followedBy(later).counting(plan.rows().orElse(written));
    }

    /** Grants commit with the rows, so that no new column is ever readable under the grants of the table before. */
    private List<Step> grantsFor(Plan plan) {
        Map<String, List<String>> grants = node.storage().grants();
        boolean due = !plan.steps().isEmpty() || !run.warehouse().history().isCurrent(node);
        return due && !grants.isEmpty() && session.dialect().grantSupport() == Dialect.GrantSupport.APPLIED
                ? List.of(new Step.Grant(node.relation(), grants))
                : List.of();
    }

    /** A dynamic table reads its inputs several times, and they must agree, hooks or not. */
    private Plan inOneTransaction(Supplier<Plan> work) {
        return node.kind() == NodeKind.DYNAMIC
                ? session.atOneInstant(run.planning().inputRelationsOf(node), () -> session.atomically(work))
                : session.atomically(work);
    }

    /** Without transactions a crash may fall between the two, so history is claimed before its rows and given up after them. */
    private Plan claiming(Plan plan, Owners.Pending claim) {
        // A table that is recorded as a view would pass for someone else's.
        boolean wasView = run.warehouse()
                .owners()
                .of(node.relation())
                .filter(owner -> owner.kind() == NodeKind.VIEW)
                .isPresent();
        return node.kind().keepsHistory() || wasView ? plan.precededBy(claim.steps()) : plan.followedBy(claim.steps());
    }
}
