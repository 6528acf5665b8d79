package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.refresh.OperatorSql;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.analysis.refresh.RefreshOutline;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Works out the writes that bring one stored table up to date: by adding up, by key, or row by row. New rows that are {@code readOnce} need no staging. */
record DeltaWriter(Deltas deltas, Operator operator, StoredTable table, boolean readOnce) {
    sealed interface Outcome {}

    /** No row of the table changes. */
    record Untouched() implements Outcome {}

    /** {@code how} is for the log. */
    record Written(StoredTable.Update update, String how) implements Outcome {}

    /** All the table's rows have to be computed instead. */
    record Impossible(RebuildReason reason) implements Outcome {}

    /** Rows that are removed one by one are found by {@code lookUp}. */
    Outcome write(Optional<Column> lookUp) {
        if (!deltas.changed(operator)) {
            return new Untouched();
        }
        Optional<Obstacle> obstacle = deltas.design().rules().obstacleAtOrUnder(operator);
        if (obstacle.isPresent()) {
            return new Impossible(new RebuildReason.Blocked(obstacle.get()));
        }
        return staging().preferringIndexes(() -> {
            try {
                return follow(lookUp).<Outcome>map(Function.identity()).orElse(new Untouched());
            } catch (NoDelta failure) {
                return new Impossible(failure.reason());
            }
        });
    }

    private Optional<Written> follow(Optional<Column> lookUp) {
        if (deltas.design().rules().addsUp(operator)) {
            var aggregate = (Operator.Aggregate) operator;
            return new PartialAggregates(deltas, aggregate)
                    .merge(table)
                    .map(merged -> new Written(
                            merged.update(),
                            RefreshOutline.by(aggregate.keys())
                                    + counted(merged.groups(), aggregate.keys().size() == 1 ? "key" : "group", "")));
        }
        if (operator instanceof Operator.Candidates candidates) {
            deltas.requireStillClock(candidates);
            return deltas.keep(candidates.child())
                    .map(rows -> new Written(
                            new CandidateRows(deltas, candidates, table).merge(rows),
                            counted(rows.table().rows(), "row", " held against its limit")));
        }
        Optional<Slot> key = deltas.design().keyOf(operator);
        if (key.isPresent() && deltas.design().rules().keepsFirstRows(operator)) {
            var window = (Operator.Window) operator.children().get(0);
            Optional<Deltas.Kept> added = onlyAddedRowsOf(window.child());
            if (added.isPresent()) {
                return amongFirstRows(window, key.get(), added.get());
            }
        }
        return key.isPresent() ? byKey(key.get()) : deltas.keep(operator).map(rows -> byRows(rows, lookUp));
    }

    /** The design has provided for finding the changed keys here, and a delta may be out of reach. */
    private Optional<Deltas.Kept> onlyAddedRowsOf(Operator child) {
        boolean promising = deltas.sourcesBeneath(child)
                .map(source -> deltas.sourceOf(source).orElseThrow())
                .allMatch(source -> !source.changed()
                        || source.delta().filter(Delta::onlyAdds).isPresent());
        try {
            return promising && deltas.delta(child).filter(Delta::onlyAdds).isPresent()
                    ? deltas.keep(child)
                    : Optional.empty();
        } catch (NoDelta outOfReach) {
            return Optional.empty();
        }
    }

    /** A row that was not among the first of its partition cannot be after more have come. */
    private Optional<Written> amongFirstRows(Operator.Window window, Slot key, Deltas.Kept added) {
        OperatorSql sql = deltas.sql();
        KeySet keys = KeySet.of(
                deltas,
                List.of("select " + key.name() + " from " + added.table().sql()),
                key.column());
        if (staging().isNothing(keys.table().rows())) {
            return Optional.empty();
        }
        String rivals = "select %1$s from (%2$s) as r union all select %1$s from %3$s as r"
                .formatted(
                        sql.names(window.child()),
                        table.matching(keys),
                        added.table().sql());
        String query = sql.over(operator, List.of(sql.over(window, List.of(rivals), false)), false);
        Staged rows = deltas.design().breaksTies(window)
                ? Staged.inline(query)
                : staging().stage(query);
        deltas.putKeys(operator, keys);
        return Optional.of(replacing(key, keys, Staged.UNCOUNTED, rows));
    }

    private Optional<Written> byKey(Slot key) {
        List<String> found = new ChangedKeys(deltas).of(operator, key);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        KeySet keys = KeySet.of(deltas, found, table.columns().get(slots().indexOf(key)));
        if (staging().isNothing(keys.table().rows())) {
            return Optional.empty();
        }
        // On Iceberg the count would take a scan of the table.
        long replaced =
                deltas.sparesStatements() ? Staged.UNCOUNTED : staging().count("(" + table.matching(keys) + ")");
        deltas.refuseShare(replaced, table.rows());
        String query = named(keys.select(key, wanted -> deltas.sql().rows(operator, wanted)));
        Staged rows = readOnce ? Staged.inline(query) : staging().stage(query);
        return Optional.of(replacing(key, keys, replaced, rows));
    }

    private Written replacing(Slot key, KeySet keys, long replaced, Staged rows) {
        return new Written(
                table.replace(keys.table().sql(), keys.asRowKey(), replaced, rows.selectAll(), rows.rows()),
                RefreshOutline.by(List.of(key)) + ": "
                        + Spelling.count(keys.table().rows(), "key"));
    }

    private Written byRows(Deltas.Kept changed, Optional<Column> lookUp) {
        long removed = changed.onlyAdds() ? 0 : removals(changed.table());
        long added = changed.table().rows() - removed;
        String how = counted(added, "row", " added, " + String.format(Locale.ROOT, "%,d", removed) + " removed");
        if (changed.onlyAdds() || staging().isNothing(removed)) {
            return new Written(table.append(named(changed.table().selectAll()), added), how);
        }
        // Equal rows cannot be told apart, so all that share a value with a changed one are written again.
        Column column = lookUp.or(() -> finestOf(changed))
                .orElseThrow(() -> new NoDelta(RebuildReason.Plain.NO_LOOK_UP_COLUMN));
        Dialect dialect = staging().dialect();
        Slot slot = slots().get(table.columns().indexOf(column));
        KeySet keys = KeySet.of(
                deltas,
                List.of("select " + slot.name() + " from " + changed.table().sql()),
                column);
        Delta own = changed.rows().through(rows -> deltas.sql().renamed(rows, slots(), table.columns(), true));
        Staged rows = deltas.stage(Delta.added(table.matching(keys))
                .plus(own)
                .net(dialect, table.columns())
                .query());
        if (removals(rows) > 0) {
            throw new NoDelta(RebuildReason.Plain.ROWS_MISSING);
        }
        StoredTable.Update update = table.replace(
                keys.table().sql(),
                keys.asRowKey(),
                rows.rows() - added + removed,
                "select " + dialect.names("", table.columns()) + " from " + rows.sql(),
                rows.rows());
        return new Written(
                new StoredTable.Update(update.steps(), update.parts(), own, update.rows(), update.written()), how);
    }

    /** Without indexes any column serves as well as one that was chosen when the table was built. */
    private Optional<Column> finestOf(Deltas.Kept changed) {
        return deltas.sparesStatements()
                ? KeyChecks.finest(staging(), "(" + named(changed.table().selectAll()) + ")", table.columns())
                : Optional.empty();
    }

    private static String counted(long count, String noun, String rest) {
        return count == Staged.UNCOUNTED ? "" : ": " + Spelling.count(count, noun) + rest;
    }

    private long removals(Staged delta) {
        return staging().count("(" + delta.selectAll() + " where " + Delta.SIGN + " < 0)");
    }

    private String named(String rows) {
        return deltas.sql().renamed(rows, slots(), table.columns());
    }

    private List<Slot> slots() {
        return deltas.design().used().of(operator);
    }

    private StagingArea staging() {
        return deltas.staging();
    }
}
