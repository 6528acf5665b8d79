package dev.sqlwarehouse.materialize.dynamic;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.refresh.KeyPaths;
import dev.sqlwarehouse.analysis.refresh.OperatorSql;
import dev.sqlwarehouse.analysis.refresh.RefreshDesign;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.sql.Column;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Works out the signed rows of any step from those of the inputs and stages beneath it. */
final class Changes {
    /** So many rows are never too many to follow. */
    static final long FEW_ROWS = 25_000;
    /**
     * An input or a stage. {@code parts} together hold its rows as they now are. If it has changed, then either
     * {@code signed} says how or {@code unknown} says why that cannot be told.
     */
    record Source(List<String> parts, long rows, Optional<SignedRows> signed, Optional<String> unknown) {
        static Source unchanged(String rows, long count) {
            return new Source(List.of(rows), count, Optional.empty(), Optional.empty());
        }

        boolean changed() {
            return signed.isPresent() || unknown.isPresent();
        }
    }

    /** Signed rows that have been netted and kept. */
    record Kept(Staged table, boolean onlyAdds) {
        SignedRows rows() {
            return new SignedRows(table.selectAll(), onlyAdds);
        }
    }

    private final Workbench bench;
    private final Dialect dialect;
    private final RefreshDesign design;
    private final OperatorSql sql;
    private final Predicate<String> changedInput;
    private final OptionalLong mostRows;
    private final OperatorSql withoutCopies;
    private final IdentityHashMap<Operator, List<String>> inputs = new IdentityHashMap<>();
    private final Map<String, Staged> indexed = new HashMap<>();
    private final IdentityHashMap<Operator, Source> sources = new IdentityHashMap<>();
    private final IdentityHashMap<Operator, Optional<SignedRows>> known = new IdentityHashMap<>();
    private final IdentityHashMap<Operator, Optional<Kept>> kept = new IdentityHashMap<>();

    /** Past {@code mostRows} in one scratch table, following the changes is given up. */
    Changes(Workbench bench, RefreshDesign design, Predicate<String> changedInput, OptionalLong mostRows) {
        this.bench = bench;
        this.dialect = bench.dialect();
        this.design = design;
        this.changedInput = changedInput;
        this.mostRows = mostRows;
        this.sql = new OperatorSql(
                design, dialect, step -> sourceOf(step).map(Source::parts).orElse(List.of()), this::indexed);
        this.withoutCopies = new OperatorSql(
                design,
                dialect,
                step -> inputs.getOrDefault(
                        step, sourceOf(step).map(Source::parts).orElse(List.of())),
                this::indexed);
    }

    /** A subquery may run once for each row. An input has its own indexes for that; any other rows are given one. */
    private String indexed(Operator.Probe probe, String rows) {
        if (dialect.needsIndexForLookUps() && probe.equalities().isEmpty()) {
            return withoutCopies.rows(probe.right());
        }
        if (!dialect.needsIndexForLookUps()
                || (sourcesBeneath(probe.right()).noneMatch(design::isStaged)
                        && rows.equals(sql.rows(probe.right())))) {
            return rows;
        }
        return indexed.computeIfAbsent(rows, unused -> {
                    Staged table = bench.stage(rows);
                    bench.index(
                            table,
                            probe.equalities().stream()
                                    .map(pair -> pair.right().column())
                                    .distinct()
                                    .toList());
                    return table;
                })
                .selectAll();
    }

    OperatorSql sql() {
        return sql;
    }

    RefreshDesign design() {
        return design;
    }

    Workbench bench() {
        return bench;
    }

    /** Comes before any copy of the input is {@link #put} in its place. */
    void putInput(Operator.Scan scan, Source source) {
        inputs.put(scan, source.parts());
        put(scan, source);
    }

    void put(Operator step, Source source) {
        sources.put(step, source);
        known.remove(step);
        kept.remove(step);
    }

    Optional<Source> sourceOf(Operator step) {
        return Optional.ofNullable(sources.get(step));
    }

    /** The inputs and stages that computing a step reads. */
    Stream<Operator> sourcesBeneath(Operator step) {
        return sources.containsKey(step)
                ? Stream.of(step)
                : step.children().stream().flatMap(this::sourcesBeneath);
    }

    boolean changed(Operator step) {
        return sourceOf(step)
                .map(Source::changed)
                .orElseGet(() -> step.changing().isPresent()
                        || (step instanceof Operator.Opaque opaque
                                && opaque.reads().stream().anyMatch(changedInput))
                        || step.children().stream().anyMatch(this::changed));
    }

    List<Column> columnsOf(Operator step) {
        return design.used().of(step).stream().map(Slot::column).toList();
    }

    /** Empty where its rows are as they were. */
    Optional<SignedRows> signed(Operator step) {
        if (!known.containsKey(step)) {
            known.put(step, changed(step) ? derive(step) : Optional.empty());
        }
        return requireNonNull(known.get(step));
    }

    /** The same in a scratch table, which gives the engine their number, and spares computing them twice. */
    Optional<Kept> keep(Operator step) {
        if (!kept.containsKey(step)) {
            kept.put(
                    step,
                    signed(step)
                            .map(rows -> new Kept(
                                    stage(rows.net(dialect, columnsOf(step)).query()), rows.onlyAdds()))
                            .filter(rows -> rows.table().rows() > 0));
        }
        return requireNonNull(kept.get(step));
    }

    Staged stage(String query) {
        Staged rows = bench.stage(
                mostRows.isEmpty() ? query : "select * from (" + query + ") as r limit " + (mostRows.getAsLong() + 1));
        if (rows.rows() > mostRows.orElse(Long.MAX_VALUE)) {
            throw new Unfollowable(Unfollowable.TOO_MUCH);
        }
        return rows;
    }

    /** Rewriting a part of a table costs more for each row than making it anew. */
    void refuseShare(long rows, long of) {
        if (mostRows.isPresent() && mostRows.getAsLong() > FEW_ROWS && rows > of / 4) {
            throw new Unfollowable(Unfollowable.TOO_MUCH);
        }
    }

    void requireRepeatable(Operator step) {
        if (!design.isRepeatable(step)) {
            throw new Unfollowable("rows that changed meet others that cannot be computed again just as they were");
        }
    }

    private Optional<SignedRows> derive(Operator step) {
        Source source = sources.get(step);
        if (source != null) {
            return Optional.of(source.signed()
                    .orElseThrow(() -> new Unfollowable(source.unknown().orElseThrow())));
        }
        design.obstacleOf(step).ifPresent(obstacle -> {
            throw new Unfollowable(obstacle.toString());
        });
        if (step instanceof Operator.Pairing pairing) {
            return new JoinChanges(this, pairing).signed();
        }
        if (step instanceof Operator.Union union) {
            return SignedRows.union(union.children().stream()
                    .flatMap(child ->
                            signed(child)
                                    .map(rows -> rows.through(query -> sql.branch(union, child, query, true)))
                                    .stream())
                    .toList());
        }
        requireRepeatableItself(step);
        return step instanceof Operator.Window window
                ? keep(window.child()).map(rows -> replay(window, rows))
                : signed(step.children().get(0))
                        .map(rows -> rows.through(query -> sql.over(step, List.of(query), true)));
    }

    private void requireRepeatableItself(Operator step) {
        if (!KeyPaths.isRowWise(step)) {
            requireRepeatable(step);
        }
    }

    /** The partitions that changed, as they are and as they were. */
    private SignedRows replay(Operator.Window window, Kept changed) {
        Column column = KeptTable.finest(
                        bench,
                        changed.table().sql(),
                        window.partition().stream().map(Slot::column).toList())
                .orElseThrow();
        Slot key = window.partition().stream()
                .filter(slot -> slot.column().equals(column))
                .findFirst()
                .orElseThrow();
        Staged now =
                stage(KeySet.in(bench, changed.table(), column).select(key, keys -> sql.rows(window.child(), keys)));
        return SignedRows.added(sql.over(window, List.of(now.selectAll()), false))
                .plus(SignedRows.removed(sql.over(window, List.of(before(window.child(), now, changed)), false)));
    }

    /** Some of a step's rows as they were, given them as they are {@code now}. */
    String before(Operator step, Staged now, Kept changed) {
        List<Column> columns = columnsOf(step);
        return SignedRows.added(now.selectAll())
                .plus(changed.rows().negated(dialect, columns))
                .net(dialect, columns)
                .positive(dialect, columns);
    }
}
