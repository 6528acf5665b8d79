package dev.sqlwarehouse.materialize.dynamic;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.analysis.refresh.RebuildReason.Plain;
import dev.sqlwarehouse.analysis.refresh.RefreshDecision;
import dev.sqlwarehouse.analysis.refresh.RefreshDesign;
import dev.sqlwarehouse.analysis.refresh.RefreshFacts;
import dev.sqlwarehouse.analysis.refresh.RefreshFacts.Auxiliary;
import dev.sqlwarehouse.analysis.refresh.RefreshFacts.Recomputed;
import dev.sqlwarehouse.analysis.refresh.RefreshPolicy;
import dev.sqlwarehouse.analysis.refresh.Restriction;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.changes.TableChange;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.state.position.DynamicState;
import java.util.List;
import java.util.Optional;

/**
 * Carries out one refresh of a dynamic table: its auxiliary tables in order, and then the table. Each piece of work yields
 * facts, and the policy is asked again before the next, so that no work is done for a table that will be rebuilt anyway.
 */
final class Refresh {
    private static final int SAMPLED_KEYS = 200;

    /**
     * Holds what a refresh comes to.
     *
     * @param plan writes the table and its auxiliary tables, but not the position
     * @param delta the table's own, where it is known
     */
    record Result(Plan plan, boolean changesRows, Optional<Delta> delta, DynamicState.Tables tables) {}

    private final BuildTarget target;
    private final StagingArea staging;
    private final Model model;
    private final RefreshSetup setup;
    private final RefreshDesign design;
    private final RefreshPolicy policy;
    private final InputSizes sizes;
    private final Planning planning;
    private final DynamicState last;
    private final Deltas deltas;
    private final AuxiliaryTables auxiliary;
    private final StoredTable table;
    /** Says whether new rows go straight into the table, since nothing else reads them and staging would cost statements. */
    private final boolean writesDirectly;

    private final boolean replacesDirectly;

    Refresh(BuildTarget target, Model model, RefreshSetup setup, Planning planning, boolean tested) {
        this.target = target;
        this.staging = target.staging();
        this.model = model;
        this.setup = setup;
        this.design = setup.design();
        this.policy = new RefreshPolicy(design);
        this.sizes = design.sizes();
        this.planning = planning;
        this.last = planning.positions().ofDynamic(target.relation()).get();
        this.deltas = new Deltas(staging, design, setup.changedInputs()::contains, setup.clock());
        this.auxiliary = new AuxiliaryTables(
                deltas,
                planning,
                setup.iceberg(),
                target.relation(),
                last.tables().auxiliary());
        this.table = new StoredTable(
                staging,
                target.relation(),
                Optional.empty(),
                false,
                setup.columns(),
                last.tables().own().rows());
        // An input without a snapshot is looked at once more before the publish, so its rows must have been read by
        // then.
        this.replacesDirectly = deltas.sparesStatements()
                && !tested
                && target.takesUnstagedRows()
                && model.storage().contract().constraints().isEmpty()
                && setup.inputs().values().stream().allMatch(InputChange::pinned);
        this.writesDirectly = replacesDirectly && !design.options().feedsReaders();
    }

    Result run(Optional<RebuildReason> stale) {
        RefreshFacts facts =
                readInputs(RefreshFacts.ofChanged(setup.changedInputs()).staleFor(stale));
        if (policy.decide(facts).buildsOnStoredRows()) {
            staging.assume(table.relation(), table.columns());
            facts = facts.with(auxiliary.inspect());
        }
        facts = netInputs(facts);
        Optional<String> how = Optional.empty();
        for (Operator operator : design.auxiliary()) {
            if (!policy.decide(facts).buildsOnStoredRows()) {
                break;
            }
            if (!deltas.changed(operator)) {
                auxiliary.leave(operator);
            } else if (operator instanceof Operator.Scan scan) {
                facts = compareWithCopy(scan, facts);
            } else if (operator instanceof Operator.Digest digest) {
                facts = compareDigests(digest, facts);
            } else if (deltas.sparesStatements()
                    && how.isPresent()
                    && isQuickerWhole(operator, auxiliary.tableOf(operator))) {
                auxiliary.recompute(operator, Optional.empty());
            } else {
                DeltaWriter.Outcome outcome =
                        new DeltaWriter(deltas, operator, auxiliary.tableOf(operator), false).write(Optional.empty());
                facts = store(operator, outcome, facts);
                how = outcome instanceof DeltaWriter.Written written ? Optional.of(written.how()) : how;
            }
        }
        RefreshDecision decision = policy.decide(facts);
        if (decision.buildsOnStoredRows()) {
            return refreshTable(facts, how);
        }
        return decision instanceof RefreshDecision.Rebuild rebuild
                ? rebuild(rebuild)
                : withoutNewRows(List.of(), decision.describe(), last.tables());
    }

    private RefreshFacts readInputs(RefreshFacts known) {
        RefreshFacts facts = known;
        for (Operator operator : design.root().bottomUp()) {
            if (operator instanceof Operator.Scan scan) {
                InputChange input = requireNonNull(setup.inputs().get(scan.inputId()));
                TableChange change = isMostlyChanged(input) ? new TableChange.Unknown(Plain.TOO_MUCH) : input.change();
                deltas.putInput(scan, input, change);
                facts = change instanceof TableChange.Unknown unknown
                        ? facts.lackingDelta(scan.inputId(), unknown.reason())
                        : facts;
            }
        }
        return facts;
    }

    private RefreshFacts netInputs(RefreshFacts known) {
        RefreshFacts facts = known;
        for (Operator operator : design.root().bottomUp()) {
            if (operator instanceof Operator.Scan scan
                    && requireNonNull(setup.inputs().get(scan.inputId())).change() instanceof TableChange.Rows rows
                    && rows.gross()
                    && !facts.withoutDelta().containsKey(scan.inputId())
                    && policy.decide(facts).buildsOnStoredRows()) {
                Optional<RebuildReason> lacking = deltas.net(scan);
                facts = lacking.isPresent() ? facts.lackingDelta(scan.inputId(), lacking.get()) : facts;
            }
        }
        return facts;
    }

    /** Of an input that is compared, only its count tells anything so far. */
    private boolean isMostlyChanged(InputChange input) {
        long before = last.input(input.input().id())
                .map(position -> position.progress().rows())
                .orElse(0L);
        long changed = input.change() instanceof TableChange.Rows rows
                ? rows.count()
                : input.isCompared() ? Math.abs(input.rows() - before) : 0;
        return isMuch(changed, input.rows()) && !sizes.isSmall(input.input().id());
    }

    private boolean isMuch(long changed, long rows) {
        return !design.options().atAnyCost() && !sizes.isSmall(sizes.largest()) && changed > rows / 4;
    }

    private RefreshFacts compareWithCopy(Operator.Scan scan, RefreshFacts facts) {
        // An update counts twice in a delta.
        long changed = auxiliary.recompute(scan, Optional.empty()) / 2;
        Deltas.Source copy = deltas.sourceOf(scan).orElseThrow();
        if (!isMuch(changed, Math.max(copy.rows(), auxiliary.tableOf(scan).rows()))) {
            return facts;
        }
        deltas.put(scan, new Deltas.Source(copy.parts(), copy.rows(), Optional.empty(), Optional.of(Plain.TOO_MUCH)));
        return facts.lackingDelta(scan.inputId(), Plain.TOO_MUCH);
    }

    /** Digests of many keys cost more than a rebuild, so a sample goes first. Ordering by the digest makes it a random one. */
    private RefreshFacts compareDigests(Operator.Digest digest, RefreshFacts facts) {
        StoredTable stored = auxiliary.tableOf(digest);
        if (!design.options().atAnyCost() && stored.rows() >= Math.max(sizes.large(), SAMPLED_KEYS)) {
            Staged sample = staging.stage(
                    stored.selectAll() + " order by " + digest.digest().name() + " limit " + SAMPLED_KEYS);
            String rows = deltas.sql()
                    .rows(
                            digest.child(),
                            Restriction.among(
                                    digest.key(), sample.sql(), digest.key().column()));
            String changed =
                    "(" + sample.selectAll() + " except " + deltas.sql().over(digest, List.of(rows), false) + ")";
            if (isMuch(staging.preferringIndexes(() -> staging.count(changed)), sample.rows())) {
                return facts.with(Auxiliary.MOSTLY_OUTDATED);
            }
        }
        auxiliary.recompute(digest, Optional.empty());
        return facts;
    }

    private RefreshFacts store(Operator operator, DeltaWriter.Outcome outcome, RefreshFacts facts) {
        if (outcome instanceof DeltaWriter.Written written) {
            auxiliary.update(operator, written.update());
        } else if (outcome instanceof DeltaWriter.Impossible impossible) {
            var part = new Recomputed(operator, impossible.reason());

            auxiliary.recompute(
                    operator,
                    isWorthComparing(operator) ? Optional.empty() : Optional.of(policy.reasonFor(part, facts)));
            return facts.with(part);
        } else {
            auxiliary.leave(operator);
        }
        return facts;
    }

    /** Where much of a large input has changed, so have most rows of an auxiliary table. */
    private boolean isWorthComparing(Operator operator) {
        long rows = auxiliary.tableOf(operator).rows();
        return setup.inputs().values().stream().anyMatch(this::isMostlyChanged)
                ? rows <= sizes.few()
                : isComparable(rows);
    }

    private boolean isComparable(long rows) {
        return rows < Math.max(sizes.large(), InputSizes.FEW_CHANGES);
    }

    /** {@code how} says how the last auxiliary table that changed was written. */
    private Result refreshTable(RefreshFacts facts, Optional<String> how) {
        Operator root = design.root();
        Optional<String> lookUp = last.tables().own().lookUpColumn();
        if (deltas.changed(root) && how.isPresent() && isQuickerWhole(root, table)) {
            return recomputeTable(policy.decide(facts), how);
        }
        DeltaWriter.Outcome outcome = new DeltaWriter(deltas, root, table, writesDirectly)
                .write(lookUp.flatMap(name -> Column.find(setup.columns(), name)));
        if (outcome instanceof DeltaWriter.Impossible impossible) {
            return recomputeTable(policy.decide(facts.with(new Recomputed(root, impossible.reason()))), how);
        }
        RefreshDecision decision = policy.decide(facts);
        if (outcome instanceof DeltaWriter.Written written) {
            return updated(
                    written.update(),
                    describe(
                            decision,
                            how.isEmpty() || design.keyOf(root).isPresent() ? Optional.of(written.how()) : how),
                    lookUp,
                    true);
        }
        boolean followed = how.isPresent() && decision instanceof RefreshDecision.Incremental;
        return withoutNewRows(
                auxiliary.writes(),
                describe(followed ? decision : new RefreshDecision.Unchanged(), how),
                tables(table.rows(), lookUp));
    }

    /** A few rows over small auxiliary tables take fewer statements to compute than to follow. */
    private boolean isQuickerWhole(Operator stored, StoredTable own) {
        long few = deltas.sparesStatements() ? sizes.large() : sizes.few();
        return own.rows() <= few / 2
                && design.rules().obstacleAtOrUnder(stored).isEmpty()
                && deltas.sourcesBeneath(stored)
                        .allMatch(operator ->
                                deltas.sourceOf(operator).orElseThrow().rows() <= few);
    }

    private Result recomputeTable(RefreshDecision decision, Optional<String> how) {
        if (deltas.sparesStatements()
                && !model.storage()
                        .contract()
                        .ordered()) { // Its columns stay as they are, so nothing that is attached to it needs a look.
            Staged rows = writesDirectly ? Staged.inline(wholeQuery()) : staging.stage(wholeQuery());
            var replace = new Step.Replace(
                    target.relation(),
                    RelationKind.TABLE,
                    rows.selectAll(),
                    Optional.empty(),
                    staging.spareName(),
                    model.storage().options(),
                    Optional.empty());
            return updated(
                    table.replaceAll(List.of(replace), rows.selectAll(), rows.rows()),
                    describe(decision, how),
                    Optional.empty(),
                    isComparable(Math.max(table.rows(), rows.rows())));
        }
        boolean inPlace = staging.dialect().hasTransactions()
                && table.rows() <= InputSizes.FEW_CHANGES
                && decision instanceof RefreshDecision.Incremental;
        Staged rows = inPlace ? staging.stage(wholeQuery()) : staging.stageReplacement(wholeQuery());
        List<Step> steps = inPlace
                ? Step.writes(staging.dialect()
                        .replaceWhere(target.relation(), setup.columns().get(0), "true", setup.columns(), rows.sql()))
                : target.replaceWith(rows).steps();
        return updated(
                table.replaceAll(steps, rows.selectAll(), rows.rows()),
                describe(decision, how),
                inPlace ? last.tables().own().lookUpColumn() : lookUpColumn(rows),
                isComparable(Math.max(table.rows(), rows.rows())));
    }

    private Result rebuild(RefreshDecision.Rebuild decision) {
        boolean alone = decision.scope() == RefreshDecision.Scope.TABLE_ALONE;
        if (!alone) {
            design.auxiliary().forEach(operator -> auxiliary.recompute(operator, Optional.of(decision.reason())));
        }
        // As it was written, the query would read its inputs past the snapshots that the position names.
        String query = alone && design.clocks().isEmpty() && !deltas.sparesStatements()
                ? model.query().text()
                : wholeQuery();
        Staged rows = replacesDirectly ? Staged.inline(query) : staging.stageReplacement(query);
        Plan replacement = replacesDirectly
                ? Plan.withoutPreview(List.of(target.replace(RelationKind.TABLE, query, Optional.empty())))
                : target.replaceWith(rows);
        List<Step> drops =
                planning.dropSideTables(target.relation(), staging.dialect(), alone ? List.of() : auxiliary.written());
        Plan plan = deltas.sparesStatements()
                ? replacement.followedBy(drops)
                : replacement.precededBy(alone ? List.of() : auxiliary.writes()).precededBy(drops);
        // Without its auxiliary tables the next refresh rebuilds too, and looks no row up.
        var own = new DynamicState.Table(
                rows.rows(), alone && !design.auxiliary().isEmpty() ? Optional.empty() : lookUpColumn(rows));
        return new Result(
                plan.withDetail(describe(decision, Optional.empty())),
                true,
                Optional.empty(),
                new DynamicState.Tables(own, alone ? List.of() : auxiliary.tables()));
    }

    /** With nothing to keep in step with, the query runs just as it was written. */
    private String wholeQuery() {
        return design.auxiliary().isEmpty()
                        && policy.forcedRebuild().isPresent()
                        && design.rules().obstacleAtOrUnder(design.root()).isPresent()
                ? model.query().text()
                : deltas.sql()
                        .renamed(deltas.sql().rows(design.root()), design.used().of(design.root()), table.columns());
    }

    private Optional<String> lookUpColumn(Staged rows) {
        return design.keyOf(design.root())
                .map(Slot::label)
                .or(() -> design.rules().obstacleAtOrUnder(design.root()).isPresent() || deltas.sparesStatements()
                        ? Optional.empty()
                        : KeyChecks.finest(staging, rows.sql(), setup.columns()).map(Column::name));
    }

    private Result updated(StoredTable.Update update, String detail, Optional<String> lookUp, boolean withDelta) {
        Plan plan = Plan.of(update.steps(), "(" + String.join(" union all ", update.parts()) + ")", update.written());
        return new Result(
                plan.precededBy(auxiliary.writes()).withDetail(detail),
                true,
                withDelta ? Optional.of(update.delta()) : Optional.empty(),
                tables(update.rows(), lookUp));
    }

    private static Result withoutNewRows(List<Step> steps, String detail, DynamicState.Tables tables) {
        return new Result(Plan.withoutPreview(steps).counting(0).withDetail(detail), false, Optional.empty(), tables);
    }

    private DynamicState.Tables tables(long rows, Optional<String> lookUp) {
        return new DynamicState.Tables(
                new DynamicState.Table(rows, lookUp, last.tables().own().version()), auxiliary.tables());
    }

    private String describe(RefreshDecision decision, Optional<String> how) {
        if (decision instanceof RefreshDecision.Rebuild rebuild) {
            return rebuild.describe() + wayToDeltas(rebuild).orElse("");
        }
        return decision.describe()
                + (decision instanceof RefreshDecision.Incremental ? how.orElse(": from its auxiliary tables") : "");
    }

    /** Names what would have spared a rebuild that is only for want of an input's delta. */
    private Optional<String> wayToDeltas(RefreshDecision.Rebuild rebuild) {
        return setup.inputs().values().stream()
                .filter(input -> rebuild.reason().isForWantOfDeltas()
                        && input.changed()
                        && sizes.isLargeAndCompared(input.input().id()))
                .flatMap(input -> input
                        .wayToDeltas(staging.dialect())
                        .map(line -> "; to get just its changes, set " + line + " on "
                                + input.input().name())
                        .stream())
                .findFirst();
    }
}
