package dev.sqlwarehouse.materialize.dynamic;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.algebra.Clock;
import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.refresh.KeyPaths;
import dev.sqlwarehouse.analysis.refresh.OperatorSql;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.analysis.refresh.RefreshDesign;
import dev.sqlwarehouse.analysis.refresh.RefreshPolicy;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.changes.TableChange;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Works out the delta of any operator from those of the inputs and auxiliary tables beneath it. */
final class Deltas {

    /**
     * Represents an input or an auxiliary table. {@code parts} together hold its rows as they now are. If it has changed, then
     * either {@code delta} says how or {@code unknown} says why that cannot be told.
     */
    record Source(List<String> parts, long rows, Optional<Delta> delta, Optional<RebuildReason> unknown) {

        boolean changed() {
            return delta.isPresent() || unknown.isPresent();
        }
    }

    /** Holds a delta that has been netted, and is cheap to read again. */
    record Kept(Staged table, boolean onlyAdds) {
        Delta rows() {
            return new Delta(table.selectAll(), onlyAdds);
        }
    }

    private static final Pattern JOIN_OR_WINDOW = Pattern.compile("(?i)\\b(join|exists|over)\\b| in \\(select ");
    private static final int MOST_INLINE_JOINS = 4;
    private static final int MOST_INLINE_CHARACTERS = 100_000;

    private final StagingArea staging;
    private final Dialect dialect;
    private final RefreshDesign design;
    private final OperatorSql sql;
    private final Predicate<String> changedInput;
    private final ClockValues clock;
    private final OptionalLong mostRows;
    private final OperatorSql withoutCopies;
    private final IdentityHashMap<Operator, List<String>> inputs = new IdentityHashMap<>();
    private final Map<String, Staged> indexed = new HashMap<>();
    private final IdentityHashMap<Operator, Source> sources = new IdentityHashMap<>();
    private final IdentityHashMap<Operator, Optional<Delta>> known = new IdentityHashMap<>();
    private final IdentityHashMap<Operator, Optional<Kept>> kept = new IdentityHashMap<>();
    private final IdentityHashMap<Operator, KeySet> writtenKeys = new IdentityHashMap<>();

    Deltas(StagingArea staging, RefreshDesign design, Predicate<String> changedInput, ClockValues clock) {
        this.clock = clock;
        this.staging = staging;
        this.dialect = staging.dialect();
        this.design = design;
        this.changedInput = changedInput;
        // A delta with more rows than this is given up.
        this.mostRows = design.options().atAnyCost()
                ? OptionalLong.empty()
                : OptionalLong.of(Math.max(
                        InputSizes.FEW_CHANGES,
                        design.sizes().rowsOf(design.sizes().largest()) / 4));
        this.sql = new OperatorSql(
                design,
                dialect,
                operator -> sourceOf(operator).map(Source::parts).orElse(List.of()),
                this::indexed,
                clock::valueOf);
        this.withoutCopies = new OperatorSql(
                design,
                dialect,
                operator -> inputs.getOrDefault(
                        operator, sourceOf(operator).map(Source::parts).orElse(List.of())),
                this::indexed,
                clock::valueOf);
    }

    /** A subquery may run once for each row. An input has its own indexes for that; any other rows are given one. */
    private String indexed(Operator.Apply apply, String rows) {
        if (dialect.needsIndexForLookUps() && apply.equalities().isEmpty()) {
            return withoutCopies.rows(apply.right());
        }
        if (!dialect.needsIndexForLookUps()
                || (sourcesBeneath(apply.right()).noneMatch(design::hasAuxiliaryTable)
                        && rows.equals(sql.rows(apply.right())))) {
            return rows;
        }
        return indexed.computeIfAbsent(rows, unused -> {
                    Staged table = staging.stage(rows);
                    staging.index(
                            table,
                            apply.equalities().stream()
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

    StagingArea staging() {
        return staging;
    }

    /** Comes before any copy of the input is {@link #put} in its place. */
    void putInput(Operator.Scan scan, InputChange input, TableChange change) {
        String columns = sql.list(scan, slot -> dialect.quote(slot.label()));
        var source = new Source(
                List.of("select " + columns + " from " + input.table() + " as r"),
                input.rows(),
                change instanceof TableChange.Rows rows
                        ? Optional.of(rows.delta()
                                .through(query ->
                                        "select " + columns + ", " + Delta.SIGN + " from (" + query + ") as r"))
                        : Optional.empty(),
                change instanceof TableChange.Unknown unknown ? Optional.of(unknown.reason()) : Optional.empty());
        inputs.put(scan, source.parts());
        put(scan, source);
    }

    /** Nets an input's delta by the columns that are used, and returns why it has none if too much is left. */
    Optional<RebuildReason> net(Operator.Scan scan) {
        Source gross = sourceOf(scan).orElseThrow();
        try {
            put(scan, new Source(gross.parts(), gross.rows(), keep(scan).map(Kept::rows), Optional.empty()));
            return Optional.empty();
        } catch (NoDelta much) {
            put(scan, new Source(gross.parts(), gross.rows(), Optional.empty(), Optional.of(much.reason())));
            return Optional.of(much.reason());
        }
    }

    void put(Operator operator, Source source) {
        sources.put(operator, source);
        known.remove(operator);
        kept.remove(operator);
    }

    /** Keeps the values of its key that an auxiliary table was written for, which are cheaper to read than its delta. */
    void putKeys(Operator operator, KeySet keys) {
        writtenKeys.put(operator, keys);
    }

    Optional<KeySet> keysOf(Operator operator, Slot key) {
        return Optional.ofNullable(writtenKeys.get(operator))
                .filter(keys -> keys.column().equals(key.column()));
    }

    Optional<Source> sourceOf(Operator operator) {
        return Optional.ofNullable(sources.get(operator));
    }

    /** Returns the inputs and auxiliary tables that computing an operator reads. */
    Stream<Operator> sourcesBeneath(Operator operator) {
        return sources.containsKey(operator)
                ? Stream.of(operator)
                : operator.children().stream().flatMap(this::sourcesBeneath);
    }

    boolean changed(Operator operator) {
        return sourceOf(operator)
                .map(Source::changed)
                .orElseGet(() -> operator.volatility().isPresent()
                        || clockMoved(operator)
                        || (operator instanceof Operator.Opaque opaque
                                && opaque.reads().stream().anyMatch(changedInput))
                        || operator.children().stream().anyMatch(this::changed));
    }

    boolean clockMoved(Operator operator) {
        return operator.clocks().stream().map(Clock::name).anyMatch(changedInput);
    }

    void requireStillClock(Operator operator) {
        if (clockMoved(operator)) {
            throw new NoDelta(RebuildReason.Plain.CLOCK_MOVED);
        }
    }

    List<Column> columnsOf(Operator operator) {
        return design.used().of(operator).stream().map(Slot::column).toList();
    }

    /** The result is empty where the operator's rows are as they were. */
    Optional<Delta> delta(Operator operator) {
        if (!known.containsKey(operator)) {
            known.put(operator, changed(operator) ? derive(operator) : Optional.empty());
        }
        return requireNonNull(known.get(operator));
    }

    /** Stages the delta, which gives the engine the number of its rows, and spares computing them twice. */
    Optional<Kept> keep(Operator operator) {
        if (!kept.containsKey(operator)) {
            kept.put(
                    operator,
                    delta(operator)
                            .map(rows -> new Kept(
                                    rows.onlyAdds()
                                            ? reuse(rows.query(), 2)
                                            : stage(rows.net(dialect, columnsOf(operator))
                                                    .query()),
                                    rows.onlyAdds()))
                            .filter(rows -> !staging.isNothing(rows.table().rows())));
        }
        return requireNonNull(kept.get(operator));
    }

    /** Returns whether a statement costs more than computing a few rows again, as it does on Iceberg. */
    boolean sparesStatements() {
        return staging.iceberg().isPresent();
    }

    /** Returns rows that come out the same each time, to be read about so often. They are staged unless that costs more than it spares. */
    Staged reuse(String query, int reads) {
        boolean inline = sparesStatements()
                && (long) query.length() * reads <= MOST_INLINE_CHARACTERS
                && JOIN_OR_WINDOW.matcher(query).results().count() * reads <= MOST_INLINE_JOINS;
        return inline ? Staged.inline(query) : stage(query);
    }

    Staged stage(String query) {
        Staged rows = staging.stage(
                mostRows.isEmpty() ? query : "select * from (" + query + ") as r limit " + (mostRows.getAsLong() + 1));
        if (rows.rows() > mostRows.orElse(Long.MAX_VALUE)) {
            throw new NoDelta(RebuildReason.Plain.TOO_MUCH);
        }
        return rows;
    }

    /** Rewriting a part of a table costs more for each row than making it anew. */
    void refuseShare(long rows, long of) {
        if (mostRows.isPresent() && mostRows.getAsLong() > InputSizes.FEW_CHANGES && rows > of / 4) {
            throw new NoDelta(RebuildReason.Plain.TOO_MUCH);
        }
    }

    void requireRepeatable(Operator operator) {
        if (!design.isRepeatable(operator)) {
            throw new NoDelta(RebuildReason.Plain.NOT_REPEATABLE);
        }
    }

    private Optional<Delta> derive(Operator operator) {
        Source source = sources.get(operator);
        if (source != null) {
            return Optional.of(source.delta()
                    .orElseThrow(() -> new NoDelta(source.unknown().orElseThrow())));
        }
        design.rules().obstacleOf(operator).ifPresent(obstacle -> {
            throw new NoDelta(new RebuildReason.Blocked(obstacle));
        });
        if (clockMoved(operator) && RefreshPolicy.followsClock(operator)) {
            return new ClockDelta(this, (Operator.Unary) operator, sql.at(clock::lastValueOf)).delta();
        }
        requireStillClock(operator);
        if (operator instanceof Operator.Binary binary) {
            return new JoinDelta(this, binary).delta();
        }
        if (operator instanceof Operator.Union union) {
            return Delta.union(union.children().stream()
                    .flatMap(child ->
                            delta(child)
                                    .map(rows -> rows.through(query -> sql.branch(union, child, query, true)))
                                    .stream())
                    .toList());
        }
        requireRepeatableItself(operator);
        return operator instanceof Operator.Window window
                ? keep(window.child()).map(rows -> replay(window, rows))
                : delta(operator.children().get(0))
                        .map(rows -> rows.through(query -> sql.over(operator, List.of(query), true)));
    }

    private void requireRepeatableItself(Operator operator) {
        if (!KeyPaths.isRowWise(operator)) {
            requireRepeatable(operator);
        }
    }

    /** Returns the partitions that changed, as they are and as they were. */
    private Delta replay(Operator.Window window, Kept changed) {
        Column column = KeyChecks.finest(
                        staging,
                        changed.table().sql(),
                        window.partition().stream().map(Slot::column).toList())
                .orElseThrow();
        Slot key = window.partition().stream()
                .filter(slot -> slot.column().equals(column))
                .findFirst()
                .orElseThrow();
        Staged now =
                stage(KeySet.in(staging, changed.table(), column).select(key, keys -> sql.rows(window.child(), keys)));
        return Delta.added(sql.over(window, List.of(now.selectAll()), false))
                .plus(Delta.removed(sql.over(window, List.of(before(window.child(), now, changed)), false)));
    }

    /** Returns some of an operator's rows as they were, given them as they are {@code now}. */
    String before(Operator operator, Staged now, Kept changed) {
        List<Column> columns = columnsOf(operator);
        return Delta.added(now.selectAll())
                .plus(changed.rows().negated(dialect, columns))
                .net(dialect, columns)
                .positive(dialect, columns);
    }
}
