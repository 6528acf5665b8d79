package dev.sqlwarehouse.materialize.dynamic;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.refresh.RefreshDesign;
import dev.sqlwarehouse.analysis.refresh.Restriction;
import dev.sqlwarehouse.analysis.refresh.Strategy;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.state.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One refresh of a dynamic table: its stages in order, and then the table. */
final class Refresh {
    /**
     * What a refresh comes to.
     *
     * @param plan writes the table and its stages, but not the position
     * @param signed the table's changes, where they are known
     * @param position the counts and keys of the table and its stages
     */
    record Result(Plan plan, boolean changesRows, Optional<SignedRows> signed, Position position) {}

    private static final int SAMPLED_KEYS = 200;

    private final BuildTarget target;
    private final Workbench bench;
    private final Model model;
    private final RefreshSetup setup;
    private final RefreshDesign design;
    private final InputSizes sizes;
    private final Upstream upstream;
    private final Position previous;
    private final boolean atAnyCost;
    private final Changes changes;
    private final Stages stages;
    private final KeptTable table;
    private Optional<String> rebuilt = Optional.empty();
    private boolean changedMuch;
    private Optional<String> how = Optional.empty();
    private Optional<PartRefresh.Done> done = Optional.empty();

    Refresh(BuildTarget target, Model model, RefreshSetup setup, Upstream upstream, boolean atAnyCost) {
        this.target = target;
        this.bench = target.bench();
        this.model = model;
        this.setup = setup;
        this.design = setup.design();
        this.sizes = setup.sizes();
        this.upstream = upstream;
        this.previous = upstream.positions().of(target.relation());
        this.atAnyCost = atAnyCost;
        this.changes = new Changes(
                bench,
                design,
                setup::changed,
                atAnyCost
                        ? OptionalLong.empty()
                        : OptionalLong.of(Math.max(Changes.FEW_ROWS, sizes.rowsOf(sizes.largest()) / 4)));
        this.stages = new Stages(changes, upstream, target.relation(), previous);
        this.table = new KeptTable(bench, target.relation(), setup.columns(), previous.number(InputChange.ROWS));
        design.root().bottomUp().stream()
                .filter(Operator.Scan.class::isInstance)
                .map(Operator.Scan.class::cast)
                .forEach(this::connect);
    }

    private void connect(Operator.Scan scan) {
        InputChange input = requireNonNull(setup.inputs().get(scan.inputId()));
        String columns = changes.sql().list(scan, slot -> bench.dialect().quote(slot.label()));
        Optional<SignedRows> signed = Optional.empty();
        Optional<String> unknown = input.change() instanceof InputChange.Change.Unknown change
                ? Optional.of(change.reason())
                : Optional.empty();
        if (isMuch(leastChanged(input), input.rows()) && !sizes.isModest(scan.inputId())) {
            unknown = Optional.of(Unfollowable.TOO_MUCH);
            changedMuch = true;
        } else if (input.change() instanceof InputChange.Change.Rows change) {
            signed = Optional.of(change.rows()
                    .through(rows -> "select " + columns + ", " + SignedRows.SIGN + " from (" + rows + ") as r"));
        }
        changes.putInput(
                scan,
                new Changes.Source(
                        List.of("select " + columns + " from " + input.table() + " as r"),
                        input.rows(),
                        signed,
                        unknown));
    }

    /** Of an input that is compared, only its count tells so far. */
    private long leastChanged(InputChange input) {
        if (input.change() instanceof InputChange.Change.Rows change) {
            return change.count();
        }
        return input.tracking() == InputChange.Tracking.COMPARED
                ? Math.abs(input.rows() - previous.nested(input.input().id()).number(InputChange.ROWS))
                : 0;
    }

    private boolean isMuch(long changed, long rows) {
        return !atAnyCost && !sizes.isModest(sizes.largest()) && changed > rows / 4;
    }

    boolean isDue() {
        return changes.changed(design.root());
    }

    /** Makes the stages and the table from nothing. */
    Result rebuild(String reason) {
        stages.all().forEach(stage -> stages.recompute(stage, Optional.of(reason)));
        return replace(queryOfAll(), reason, true);
    }

    // With nothing to keep in step with, the query runs just as it was written.
    private String queryOfAll() {
        return stages.all().isEmpty()
                        && setup.strategy().forcedRebuild().isPresent()
                        && design.isRecomputedWhole(design.root())
                ? model.query().text()
                : new PartRefresh(changes, design.root(), table)
                        .named(changes.sql().rows(design.root()));
    }

    Result run() {
        if (!stages.wereKept() || !stages.areWhole()) {
            return unknownLargeChange()
                    .map(this::rebuildBare)
                    .orElseGet(() ->
                            rebuild(stages.wereKept() ? "a stage was lost or changed" : "its stages are made anew"));
        }
        Map<Boolean, List<Operator>> copies =
                stages.all().stream().collect(Collectors.partitioningBy(Operator.Scan.class::isInstance));
        copies.getOrDefault(true, List.of()).forEach(this::refreshCopy);
        // Stages that are about as large as the input cost more than the table itself, and would be of no use tomorrow
        // either.
        Optional<String> hopeless = unknownLargeChange()
                .filter(unused -> stages.all().stream()
                        .filter(Strategy::isComputed)
                        .anyMatch(stage -> stages.tableOf(stage).rows() >= sizes.large()));
        if (hopeless.isPresent()) {
            return rebuildBare(hopeless.get());
        }
        for (Operator stage : copies.getOrDefault(false, List.of())) {
            if (stage instanceof Operator.Digest digest && seemsMostlyChanged(digest)) {
                return rebuildBare(Unfollowable.TOO_MUCH);
            }
            refreshStage(stage);
        }
        return refreshTable();
    }

    /** Digests of many keys cost more than a rebuild, so a sample of them goes first. Hashes put the keys in a random order. */
    private boolean seemsMostlyChanged(Operator.Digest digest) {
        KeptTable kept = stages.tableOf(digest);
        if (atAnyCost || kept.rows() < Math.max(sizes.large(), SAMPLED_KEYS) || !changes.changed(digest)) {
            return false;
        }
        Staged sample =
                bench.stage(kept.selectAll() + " order by " + digest.digest().name() + " limit " + SAMPLED_KEYS);
        String rows = changes.sql()
                .rows(
                        digest.child(),
                        Restriction.among(
                                digest.key(), sample.sql(), digest.key().column()));
        String changed = sample.selectAll() + " except " + changes.sql().over(digest, List.of(rows), false);
        return isMuch(
                bench.preferringIndexes(() -> bench.query("select count(*) from (" + changed + ") as r"))
                        .get(0)
                        .count(0),
                sample.rows());
    }

    private Optional<String> unknownLargeChange() {
        return changes.sourcesBeneath(design.root())
                .flatMap(step -> step instanceof Operator.Scan scan
                        ? changes
                                .sourceOf(step)
                                .flatMap(Changes.Source::unknown)
                                .filter(reason -> !atAnyCost
                                        && (reason.equals(Unfollowable.TOO_MUCH)
                                                || (!sizes.compared().contains(scan.inputId())
                                                        && !sizes.isModest(scan.inputId()))))
                                .stream()
                        : Stream.empty())
                .findFirst();
    }

    private Result rebuildBare(String reason) {
        return replace(model.query().text(), reason, false);
    }

    private Result replace(String query, String reason, boolean withStages) {
        Staged rows = bench.stageReplacement(query);
        Plan plan = target.replaceWith(rows);
        List<Step> steps = new ArrayList<>(Stages.dropAll(upstream, bench.dialect(), target.relation()));
        steps.addAll(withStages ? stages.writes() : List.of());
        steps.addAll(plan.steps());
        Position position = Position.NONE.with(InputChange.ROWS, rows.rows()).with(ChangeLog.KEY, lookUpColumn(rows));
        return new Result(
                plan.withSteps(steps).saying("full: " + reason),
                true,
                Optional.empty(),
                withStages ? stages.addTo(position) : position);
    }

    private String lookUpColumn(Staged rows) {
        return design.keyOf(design.root())
                .map(Slot::label)
                .or(() -> design.isRecomputedWhole(design.root())
                        ? Optional.empty()
                        : KeptTable.finest(bench, rows.sql(), setup.columns()).map(Column::name))
                .orElse("");
    }

    private void refreshCopy(Operator scan) {
        if (!changes.changed(scan)) {
            stages.leave(scan);
            return;
        }
        stages.recompute(scan, Optional.empty());
        Changes.Source copy = changes.sourceOf(scan).orElseThrow();
        // An update counts twice.
        if (isMuch(
                stages.differenceOf(scan) / 2,
                Math.max(copy.rows(), stages.tableOf(scan).rows()))) {
            changes.put(
                    scan,
                    new Changes.Source(
                            copy.parts(), copy.rows(), Optional.empty(), Optional.of(Unfollowable.TOO_MUCH)));
        }
    }

    private void refreshStage(Operator stage) {
        KeptTable kept = stages.tableOf(stage);
        if (!changes.changed(stage)) {
            stages.leave(stage);
        } else if (stage instanceof Operator.Digest) {
            stages.recompute(stage, Optional.empty());
        } else {
            byChanges(stage, kept, Optional.empty())
                    .ifPresent(reason ->
                            stages.recompute(stage, Optional.of(reason).filter(unused -> !isWorthComparing(kept))));
        }
    }

    /** Where much of a large input changed, so have most rows of a stage. */
    private boolean isWorthComparing(KeptTable stage) {
        return changedMuch ? stage.rows() <= sizes.few() : stage.rows() < Math.max(sizes.large(), Changes.FEW_ROWS);
    }

    /** Returns why all its rows have to be computed instead. */
    private Optional<String> byChanges(Operator step, KeptTable kept, Optional<Column> lookUp) {
        Optional<String> reason = bench.preferringIndexes(() -> {
            try {
                if (design.isRecomputedWhole(step)) {
                    return Optional.of("");
                }
                done = new PartRefresh(changes, step, kept).run(lookUp);
                return Optional.empty();
            } catch (Unfollowable failure) {
                return Optional.of(failure.reason());
            }
        });
        if (reason.isEmpty() && design.isStaged(step)) {
            done.ifPresentOrElse(part -> stages.update(step, part.update()), () -> stages.leave(step));
            how = done.map(PartRefresh.Done::how).or(() -> how);
        }
        return reason.map(cause -> noteRecomputed(step, cause));
    }

    private String noteRecomputed(Operator step, String cause) {
        Optional<Obstacle> obstacle = setup.strategy().obstacle(step, setup::changed);
        String reason = obstacle.map(Obstacle::toString).orElse(cause);
        if (setup.strategy().isRebuild(step)) {
            if (atAnyCost && obstacle.isPresent()) {
                throw DynamicPlanner.refusal(target, obstacle.get());
            }
            rebuilt = rebuilt.or(() -> Optional.of(reason));
        }
        return reason;
    }

    private Result refreshTable() {
        Operator root = design.root();
        Position position = stages.addTo(
                Position.NONE.with(InputChange.ROWS, table.rows()).with(ChangeLog.KEY, previous.get(ChangeLog.KEY)));
        if (changes.changed(root)
                && (isQuickerWhole()
                        || byChanges(root, table, Column.find(setup.columns(), previous.get(ChangeLog.KEY)))
                                .isPresent())) {
            return recomputeTable();
        }
        if (!changes.changed(root) || done.isEmpty()) {
            boolean quiet = how.isEmpty() || rebuilt.isPresent();
            return new Result(
                    new Plan(
                            stages.writes(),
                            Optional.empty(),
                            OptionalLong.of(0),
                            quiet ? "unchanged" : detail(),
                            List.of()),
                    false,
                    Optional.empty(),
                    position);
        }
        if (how.isEmpty() || design.keyOf(root).isPresent()) {
            how = Optional.of(done.get().how());
        }
        return resultOf(done.get().update(), position);
    }

    /** A few rows over small stages take fewer statements to compute than to follow. */
    private boolean isQuickerWhole() {
        List<Operator> read = changes.sourcesBeneath(design.root()).toList();
        return table.rows() <= sizes.few() / 2
                && how.isPresent()
                && !design.isRecomputedWhole(design.root())
                && read.stream()
                        .allMatch(step -> changes.sourceOf(step).orElseThrow().rows() <= sizes.few());
    }

    private Result recomputeTable() {
        boolean inPlace = bench.dialect().hasTransactions() && table.rows() <= Changes.FEW_ROWS && rebuilt.isEmpty();
        Staged rows = inPlace ? bench.stage(queryOfAll()) : bench.stageReplacement(queryOfAll());
        List<Step> steps = inPlace
                ? Step.writes(bench.dialect()
                        .replaceWhere(target.relation(), setup.columns().get(0), "true", setup.columns(), rows.sql()))
                : target.replaceWith(rows).steps();
        Result result = resultOf(
                table.replaceAll(steps, rows.selectAll(), rows.rows()),
                stages.addTo(
                        Position.NONE.with(ChangeLog.KEY, inPlace ? previous.get(ChangeLog.KEY) : lookUpColumn(rows))));
        boolean comparable = Math.max(table.rows(), rows.rows()) < Math.max(sizes.large(), Changes.FEW_ROWS);
        return new Result(result.plan(), true, result.signed().filter(unused -> comparable), result.position());
    }

    private Result resultOf(KeptTable.Update update, Position position) {
        List<Step> steps =
                Stream.concat(stages.writes().stream(), update.steps().stream()).toList();
        return new Result(
                Plan.of(steps, "(" + String.join(" union all ", update.parts()) + ")", update.written())
                        .saying(detail()),
                true,
                Optional.of(update.signed()),
                position.with(InputChange.ROWS, update.rows()));
    }

    private String detail() {
        return rebuilt.map("full: "::concat).orElseGet(() -> "incremental" + how.orElse(": from its stages"));
    }
}
