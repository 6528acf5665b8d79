package dev.sqlwarehouse.materialize.dynamic;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.analysis.refresh.RefreshDesign;
import dev.sqlwarehouse.analysis.refresh.RefreshFacts.Auxiliary;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.IcebergLog;
import dev.sqlwarehouse.engine.catalog.IcebergVersion;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.IndexSpec;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.plan.IcebergCache;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.DynamicState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Gathers the writes to the auxiliary tables of one dynamic table, and tells {@link Deltas} what each will then hold. On Iceberg
 * it makes them at once, since the position names the snapshot that counts, and a refresh that fails leaves that one readable.
 */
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
    private final Optional<IcebergCache.Reader> iceberg;
    private final Map<Relation, String> snapshots = new HashMap<>();

    AuxiliaryTables(
            Deltas deltas,
            Planning planning,
            Optional<IcebergCache.Reader> iceberg,
            Relation owner,
            List<DynamicState.Table> before) {
        this.iceberg = iceberg;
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

    /** Returns the tables that have been written already. */
    List<Relation> written() {
        return iceberg.isEmpty()
                ? List.of()
                : design.auxiliary().stream()
                        .map(operator -> tableOf(operator).relation())
                        .toList();
    }

    StoredTable tableOf(Operator operator) {
        Relation table = planning.positions().sideTable(owner, DynamicState.auxiliaryName(numberOf(operator)));
        Optional<PartialAggregates> partial = design.rules().addsUp(operator)
                ? Optional.of(new PartialAggregates(deltas, (Operator.Aggregate) operator))
                : Optional.empty();
        return new StoredTable(
                staging,
                table,
                Optional.ofNullable(snapshots.get(table)),
                partial.filter(PartialAggregates::repeatsGroups).isPresent(),
                partial.map(PartialAggregates::columns).orElseGet(() -> deltas.columnsOf(operator)),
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
        if (!design.auxiliary().stream().allMatch(this::isAsLeft)) {
            return Auxiliary.ALTERED;
        }
        if (iceberg.isPresent()
                && before.stream().anyMatch(table -> table.version().isEmpty())) {
            // Without a version to go back to, only a mark can show that a write has come and its position has not.
            Positions.Entry<DynamicState> position = planning.positions().ofDynamic(owner);
            staging.apply(
                    Plan.withoutPreview(List.of(position.save(position.get().asInterrupted()))), owner);
        }
        return design.intermediateResults().stream()
                        .anyMatch(operator ->
                                before(operator).rows() >= design.sizes().large())
                ? Auxiliary.LARGE
                : Auxiliary.SMALL;
    }

    /** On Iceberg, a table that was written since is put back as it was left. */
    private boolean isAsLeft(Operator operator) {
        Relation table = tableOf(operator).relation();
        if (iceberg.isEmpty()) {
            return staging.hasRows(table, before(operator).rows());
        }
        if (before(operator).version().isEmpty()) {
            return adopt(table, before(operator).rows());
        }
        IcebergVersion left = before(operator).version().orElseThrow();
        if (iceberg.get().commitOf(table).equals(Optional.of(left.commit()))) {
            snapshots.put(table, left.snapshot());
            return true;
        }
        if (!iceberg.get().isAsLeft(table, left)) {
            if (iceberg.get()
                    .logOf(table, true)
                    .filter(log -> log.snapshots().containsKey(left.snapshot()))
                    .isEmpty()) {
                return false;
            }
            writeNow(
                    table,
                    Step.writes(
                            dialect.overwrite(table, "select * from " + dialect.atSnapshot(table, left.snapshot()))));
        }
        snapshots.put(
                table, iceberg.get().logOf(table, true).orElseThrow().version().snapshot());
        return true;
    }

    /** A release that stored no versions left only a count of the rows. */
    private boolean adopt(Relation table, long rows) {
        IcebergCache.Reader cache = iceberg.orElseThrow();
        Optional<IcebergLog> log = cache.logOf(table, true);
        if (cache.isWritten(table) || log.isEmpty() || !staging.hasRows(table, rows)) {
            return false;
        }
        snapshots.put(table, log.get().version().snapshot());
        cache.beforeWriting(table, true);
        return true;
    }

    private void writeNow(Relation table, List<Step> steps) {
        iceberg.orElseThrow()
                .beforeWriting(table, planning.catalog().existing(table).isPresent());
        staging.apply(Plan.withoutPreview(steps), table);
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
        if (iceberg.isPresent()) {
            writeNow(tableOf(operator).relation(), update.steps());
        } else {
            writes.addAll(update.steps());
        }
        record(
                operator,
                update.rows(),
                before(operator).lookUpColumn(),
                tableOf(operator).sql());
        deltas.put(
                operator,
                new Deltas.Source(
                        (iceberg.isPresent() ? Stream.of(tableOf(operator).selectLatest()) : update.parts().stream())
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
        String query = design.rules().addsUp(operator)
                ? new PartialAggregates(deltas, (Operator.Aggregate) operator)
                        .over(deltas.sql().rows(operator.children().get(0)))
                : deltas.sql().rows(operator);
        Staged rows;
        if (iceberg.isPresent()) {
            writeNow(table.relation(), Step.writes(dialect.overwrite(table.relation(), query)));
            rows = new Staged(table.relation(), dialect.name(table.relation()), table.rows());
        } else {
            rows = staging.stageBeside(table.relation(), query);
            writes.addAll(Step.writes(
                    List.of("drop table if exists " + table.sql(), dialect.rename(rows.table(), table.relation()))));
        }
        record(operator, rows.rows(), Optional.empty(), rows.sql());
        String now = visible(operator, rows.selectAll());
        Optional<Staged> delta = Optional.empty();
        if (withoutDelta.isEmpty()) {
            Delta both = Delta.added(now).plus(Delta.removed(visible(operator, table.selectAll())));
            List<Column> columns = deltas.columnsOf(operator);
            Delta net = operator instanceof Operator.Digest
                    ? both.netDistinct(dialect, columns)
                    : both.net(dialect, columns);
            // A copy or a digest is there to tell whether anything has changed, so its delta is always counted.
            boolean uncounted = iceberg.isPresent()
                    && !(operator instanceof Operator.Scan || operator instanceof Operator.Digest)
                    && table.rows() <= design.sizes().large();
            delta = Optional.of(uncounted ? Staged.inline(net.query()) : staging.stage(net.query()))
                    .filter(staged -> !staging.isNothing(staged.rows()));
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
