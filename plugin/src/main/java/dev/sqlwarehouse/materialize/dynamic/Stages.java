package dev.sqlwarehouse.materialize.dynamic;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.IndexSpec;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Position;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The hidden tables of one dynamic table, in the state schema, and what its position says of each. */
final class Stages {
    private static final String ROWS = "rows";
    private static final String INDEX = "index";
    private static final long INDEXED_FROM_ROWS = 10_000;

    private final Changes changes;
    private final Workbench bench;
    private final Dialect dialect;
    private final Upstream upstream;
    private final Relation owner;
    private final Position previous;
    private final List<Operator> steps;
    private final List<Step> writes = new ArrayList<>();
    private final Map<String, Position> positions = new TreeMap<>();
    private final IdentityHashMap<Operator, String> names = new IdentityHashMap<>();
    private final IdentityHashMap<Operator, Long> differences = new IdentityHashMap<>();

    Stages(Changes changes, Upstream upstream, Relation owner, Position previous) {
        this.changes = changes;
        this.bench = changes.bench();
        this.dialect = bench.dialect();
        this.upstream = upstream;
        this.owner = owner;
        this.previous = previous;
        this.steps = changes.design().stages();
        steps.forEach(step -> names.put(step, "stage " + names.size()));
    }

    /** The steps that drop all that a table keeps in the state schema. */
    static List<Step> dropAll(Upstream upstream, Dialect dialect, Relation owner) {
        return Step.writes(
                upstream.positions().sideTablesOf(owner, upstream.catalog().relations()).stream()
                        .map(table -> "drop table if exists " + dialect.name(table))
                        .toList());
    }

    List<Operator> all() {
        return steps;
    }

    List<Step> writes() {
        return writes;
    }

    Position addTo(Position position) {
        Position all = position;
        for (Map.Entry<String, Position> stage : positions.entrySet()) {
            all = all.with(stage.getKey(), stage.getValue());
        }
        return all;
    }

    private String nameOf(Operator step) {
        return requireNonNull(names.get(step));
    }

    KeptTable tableOf(Operator step) {
        return new KeptTable(
                bench,
                upstream.positions().sideTable(owner, nameOf(step)),
                changes.design().addsUp(step)
                        ? new PartialAggregates(changes, (Operator.Aggregate) step).columns()
                        : changes.columnsOf(step),
                previous.nested(nameOf(step)).number(ROWS));
    }

    /** Whether the last publish made them. */
    boolean wereKept() {
        return steps.stream().noneMatch(step -> previous.get(nameOf(step)).isEmpty());
    }

    /** Whether each still has the rows that it was left with, as far as their number tells. */
    boolean areWhole() {
        return steps.stream()
                .map(this::tableOf)
                .allMatch(table -> upstream.catalog().existing(table.relation()).isPresent()
                        && bench.hasRows(table.relation(), table.rows()));
    }

    void leave(Operator step) {
        KeptTable table = tableOf(step);
        positions.put(nameOf(step), previous.nested(nameOf(step)));
        changes.put(step, Changes.Source.unchanged(visible(step, table.selectAll()), table.rows()));
    }

    void update(Operator step, KeptTable.Update update) {
        KeptTable table = tableOf(step);
        writes.addAll(update.steps());
        record(step, update.rows(), previous.nested(nameOf(step)).get(INDEX), table.sql());
        changes.put(
                step,
                new Changes.Source(
                        update.parts().stream().map(part -> visible(step, part)).toList(),
                        update.rows(),
                        Optional.of(update.signed()
                                .through(rows -> "select " + changes.sql().names(step) + ", " + SignedRows.SIGN
                                        + " from (" + rows + ") as r")),
                        Optional.empty()));
    }

    /** Computes all its rows. Unless a reason is given why its changes are {@code unknown}, they are found by comparing. */
    void recompute(Operator step, Optional<String> unknown) {
        KeptTable table = tableOf(step);
        Staged rows = bench.stageBeside(
                table.relation(),
                changes.design().addsUp(step)
                        ? new PartialAggregates(changes, (Operator.Aggregate) step)
                                .over(changes.sql().rows(step.children().get(0)))
                        : changes.sql().rows(step));
        writes.addAll(Step.writes(
                List.of("drop table if exists " + table.sql(), dialect.rename(rows.table(), table.relation()))));
        record(step, rows.rows(), "", rows.sql());
        String now = visible(step, rows.selectAll());
        SignedRows both = SignedRows.added(now).plus(SignedRows.removed(visible(step, table.selectAll())));
        SignedRows net = step instanceof Operator.Digest
                ? both.netDistinct(dialect, changes.columnsOf(step))
                : both.net(dialect, changes.columnsOf(step));
        Optional<SignedRows> signed = Optional.of(net)
                .filter(unused -> unknown.isEmpty())
                .map(difference -> bench.stage(difference.query()))
                .filter(difference -> difference.rows() > 0)
                .map(difference -> {
                    differences.put(step, difference.rows());
                    return new SignedRows(difference.selectAll(), false);
                });
        changes.put(step, new Changes.Source(List.of(now), rows.rows(), signed, unknown));
    }

    /** How many rows came or went, where {@link #recompute} has compared. */
    long differenceOf(Operator step) {
        return differences.getOrDefault(step, 0L);
    }

    private String visible(Operator step, String rows) {
        return "select " + changes.sql().names(step) + " from (" + rows + ") as r";
    }

    private void record(Operator step, long rows, String indexed, String sample) {
        String index = indexed;
        if (index.isEmpty() && rows >= INDEXED_FROM_ROWS && dialect.needsIndexForLookUps()) {
            Relation table = tableOf(step).relation();
            Optional<Column> column = changes.design()
                    .keyOf(step)
                    .map(Slot::column)
                    .or(() -> KeptTable.finest(bench, sample, keysOf(step)));
            column.flatMap(key ->
                            dialect.createIndex(table, table.name() + "_ix", IndexSpec.btree(key.name()), List.of(key)))
                    .ifPresent(sql -> writes.add(new Step.Write(sql)));
            index = column.map(Column::name).orElse("");
        }
        positions.put(nameOf(step), Position.NONE.with(ROWS, rows).with(INDEX, index));
    }

    private List<Column> keysOf(Operator step) {
        if (step instanceof Operator.Aggregate aggregate) {
            return aggregate.keys().stream().map(Slot::column).toList();
        }
        return step instanceof Operator.Digest ? List.of() : changes.columnsOf(step);
    }
}
