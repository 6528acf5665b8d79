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

    Refresh(BuildTarget target, Model model, RefreshSetup setup, Planning planning) {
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
                deltas, planning, target.relation(), last.tables().auxiliary());
        this.table = new StoredTable(
                staging, target.relation(), setup.columns(), last.tables().own().rows());
    }

    Result run(Optional<RebuildReason> stale) {
        RefreshFacts facts =
                readInputs(RefreshFacts.ofChanged(setup.changedInputs()).staleFor(stale));
        if (policy.decide(facts).buildsOnStoredRows()) {
            staging.assume(table.relation(), table.columns());
            facts = facts.with(auxiliary.inspect());
        }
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
            } else {
                DeltaWriter.Outcome outcome =
                        new DeltaWriter(deltas, operator, auxiliary.tableOf(operator)).write(Optional.empty());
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
        if (deltas.changed(root) && how.isPresent() && isQuickerWhole()) {
            return recomputeTable(policy.decide(facts), how);
        }
        DeltaWriter.Outcome outcome =
                new DeltaWriter(deltas, root, table).write(lookUp.flatMap(name -> Column.find(setup.columns(), name)));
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
    private boolean isQuickerWhole() {
        return table.rows() <= sizes.few() / 2
                && design.rules().obstacleAtOrUnder(design.root()).isEmpty()
                && deltas.sourcesBeneath(design.root())
                        .allMatch(operator ->
                                deltas.sourceOf(operator).orElseThrow().rows() <= sizes.few());
    }

    private Result recomputeTable(RefreshDecision decision, Optional<String> how) {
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
        Staged rows = staging.stageReplacement(
                alone && design.clocks().isEmpty() ? model.query().text() : wholeQuery());
        Plan plan = target.replaceWith(rows)
                .precededBy(alone ? List.of() : auxiliary.writes())
                .precededBy(planning.dropSideTables(target.relation(), staging.dialect(), List.of()));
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
                .or(() -> design.rules().obstacleAtOrUnder(design.root()).isPresent()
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
        return new DynamicState.Tables(new DynamicState.Table(rows, lookUp), auxiliary.tables());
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
