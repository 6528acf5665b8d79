package dev.sqlwarehouse.materialize.dynamic;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.analysis.refresh.RefreshDesign;
import dev.sqlwarehouse.analysis.refresh.RefreshFacts.Auxiliary;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.IndexSpec;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.position.DynamicState;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Gathers the writes to the auxiliary tables of one dynamic table, and tells {@link Deltas} what each will then hold. */
final class AuxiliaryTables {
    private static final long INDEXED_FROM_ROWS = 10_000;
    private static final DynamicState.Table ABSENT = new DynamicState.Table(0, Optional.empty());

    private final Deltas deltas;
    private final RefreshDesign design;
    private final StagingArea staging;
    private final Dialect dialect;
    private final Planning planning;
    private final Relation owner;
    private final List<DynamicState.Table> before;
    private final IdentityHashMap<Operator, Integer> numbers = new IdentityHashMap<>();
    private final SortedMap<Integer, DynamicState.Table> after = new TreeMap<>();
    private final List<Step> writes = new ArrayList<>();

    AuxiliaryTables(Deltas deltas, Planning planning, Relation owner, List<DynamicState.Table> before) {
        this.deltas = deltas;
        this.design = deltas.design();
        this.staging = deltas.staging();
        this.dialect = staging.dialect();
        this.planning = planning;
        this.owner = owner;
        this.before = before;
        design.auxiliary().forEach(operator -> numbers.put(operator, numbers.size()));
    }

    List<Step> writes() {
        return writes;
    }

    List<DynamicState.Table> tables() {
        return List.copyOf(after.values());
    }

    StoredTable tableOf(Operator operator) {
        return new StoredTable(
                staging,
                planning.positions().sideTable(owner, DynamicState.auxiliaryName(numberOf(operator))),
                design.rules().addsUp(operator)
                        ? new PartialAggregates(deltas, (Operator.Aggregate) operator).columns()
                        : deltas.columnsOf(operator),
                before(operator).rows());
    }

    /** Checks that each table still has the rows that it was left with, as far as their number tells. */
    Auxiliary inspect() {
        List<StoredTable> all = design.auxiliary().stream().map(this::tableOf).toList();
        if (staging.isDryRun()) {
            all.forEach(table -> staging.assume(table.relation(), table.columns()));
            return Auxiliary.SMALL;
        }
        if (before.size() < all.size()) {
            return Auxiliary.DROPPED;
        }
        if (all.stream()
                .anyMatch(table -> planning.catalog().existing(table.relation()).isEmpty())) {
            return Auxiliary.LOST;
        }
        if (!all.stream().allMatch(table -> staging.hasRows(table.relation(), table.rows()))) {
            return Auxiliary.ALTERED;
        }
        return design.intermediateResults().stream()
                        .anyMatch(operator ->
                                before(operator).rows() >= design.sizes().large())
                ? Auxiliary.LARGE
                : Auxiliary.SMALL;
    }

    void leave(Operator operator) {
        StoredTable table = tableOf(operator);
        after.put(numberOf(operator), before(operator));
        deltas.put(
                operator,
                new Deltas.Source(
                        List.of(visible(operator, table.selectAll())),
                        table.rows(),
                        Optional.empty(),
                        Optional.empty()));
    }

    void update(Operator operator, StoredTable.Update update) {
        writes.addAll(update.steps());
        record(
                operator,
                update.rows(),
                before(operator).lookUpColumn(),
                tableOf(operator).sql());
        deltas.put(
                operator,
                new Deltas.Source(
                        update.parts().stream()
                                .map(part -> visible(operator, part))
                                .toList(),
                        update.rows(),
                        Optional.of(update.delta()
                                .through(rows -> "select " + deltas.sql().names(operator) + ", " + Delta.SIGN
                                        + " from (" + rows + ") as r")),
                        Optional.empty()));
    }

    /**
     * Computes all its rows. Unless there is a reason to go {@code withoutDelta}, it compares them with the old ones, and
     * returns the size of that delta.
     */
    long recompute(Operator operator, Optional<RebuildReason> withoutDelta) {
        StoredTable table = tableOf(operator);
        Staged rows = staging.stageBeside(
                table.relation(),
                design.rules().addsUp(operator)
                        ? new PartialAggregates(deltas, (Operator.Aggregate) operator)
                                .over(deltas.sql().rows(operator.children().get(0)))
                        : deltas.sql().rows(operator));
        writes.addAll(Step.writes(
                List.of("drop table if exists " + table.sql(), dialect.rename(rows.table(), table.relation()))));
        record(operator, rows.rows(), Optional.empty(), rows.sql());
        String now = visible(operator, rows.selectAll());
        Optional<Staged> delta = Optional.empty();
        if (withoutDelta.isEmpty()) {
            Delta both = Delta.added(now).plus(Delta.removed(visible(operator, table.selectAll())));
            List<Column> columns = deltas.columnsOf(operator);
            Delta net = operator instanceof Operator.Digest
                    ? both.netDistinct(dialect, columns)
                    : both.net(dialect, columns);
            delta = Optional.of(staging.stage(net.query())).filter(staged -> !staging.isNothing(staged.rows()));
        }
        deltas.put(
                operator,
                new Deltas.Source(
                        List.of(now),
                        rows.rows(),
                        delta.map(staged -> new Delta(staged.selectAll(), false)),
                        withoutDelta));
        return delta.map(Staged::rows).orElse(0L);
    }

    private int numberOf(Operator operator) {
        return requireNonNull(numbers.get(operator));
    }

    private DynamicState.Table before(Operator operator) {
        return numberOf(operator) < before.size() ? before.get(numberOf(operator)) : ABSENT;
    }

    /** Partial aggregates have more columns than their readers see. */
    private String visible(Operator operator, String rows) {
        return "select " + deltas.sql().names(operator) + " from (" + rows + ") as r";
    }

    private void record(Operator operator, long rows, Optional<String> indexed, String sample) {
        Optional<String> index = indexed;
        if (index.isEmpty() && rows >= INDEXED_FROM_ROWS && dialect.needsIndexForLookUps()) {
            Relation table = tableOf(operator).relation();
            Optional<Column> column = design.keyOf(operator)
                    .map(Slot::column)
                    .or(() -> KeyChecks.finest(staging, sample, keysOf(operator)));
            column.flatMap(key ->
                            dialect.createIndex(table, table.name() + "_ix", IndexSpec.btree(key.name()), List.of(key)))
                    .ifPresent(sql -> writes.add(new Step.Write(sql)));
            index = column.map(Column::name);
        }
        after.put(numberOf(operator), new DynamicState.Table(rows, index));
    }

    private List<Column> keysOf(Operator operator) {
        if (operator instanceof Operator.Aggregate aggregate) {
            return aggregate.keys().stream().map(Slot::column).toList();
        }
        return operator instanceof Operator.Digest ? List.of() : deltas.columnsOf(operator);
    }
}
