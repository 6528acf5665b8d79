package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.refresh.Strategy;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.sql.Column;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Brings the root or one stage up to date by its changes: by adding them up, by key, or row by row. */
record PartRefresh(Changes changes, Operator step, KeptTable table) {
    /** {@code how} is for the log. */
    record Done(KeptTable.Update update, String how) {}

    /** Empty where no row changes. Rows that are removed one by one are found by {@code lookUp}. */
    Optional<Done> run(Optional<Column> lookUp) {
        if (changes.design().addsUp(step)) {
            var aggregate = (Operator.Aggregate) step;
            return new PartialAggregates(changes, aggregate)
                    .merge(table)
                    .map(merged -> new Done(
                            merged.update(),
                            Strategy.by(aggregate.keys()) + ": "
                                    + Spelling.count(
                                            merged.groups(), aggregate.keys().size() == 1 ? "key" : "group")));
        }
        Optional<Slot> key = changes.design().keyOf(step);
        return key.isPresent() ? byKey(key.get()) : changes.keep(step).map(rows -> byRows(rows, lookUp));
    }

    /** The step's rows under the table's names. */
    String named(String rows) {
        return changes.sql().renamed(rows, changes.design().used().of(step), table.columns());
    }

    private Optional<Done> byKey(Slot key) {
        List<String> found = new ChangedKeys(changes).of(step, key);
        Optional<KeySet> changed = Optional.of(found)
                .filter(queries -> !queries.isEmpty())
                .map(queries -> KeySet.of(
                        bench(),
                        queries,
                        table.columns().get(changes.design().used().of(step).indexOf(key))))
                .filter(keys -> keys.table().rows() > 0);
        return changed.map(keys -> {
            long replaced = count("(" + table.matching(keys) + ")", "true");
            changes.refuseShare(replaced, table.rows());
            Staged rows =
                    bench().stage(named(keys.select(key, wanted -> changes.sql().rows(step, wanted))));
            return new Done(
                    table.replace(keys.table().sql(), keys.asRowKey(), replaced, rows.selectAll(), rows.rows()),
                    Strategy.by(List.of(key)) + ": "
                            + Spelling.count(keys.table().rows(), "key"));
        });
    }

    private Done byRows(Changes.Kept changed, Optional<Column> lookUp) {
        long removed = changed.onlyAdds() ? 0 : count(changed.table().sql(), SignedRows.SIGN + " < 0");
        long added = changed.table().rows() - removed;
        String how = ": " + Spelling.count(added, "row") + " added, " + String.format(Locale.ROOT, "%,d", removed)
                + " removed";
        if (removed == 0) {
            return new Done(table.append(named(changed.table().selectAll()), added), how);
        }
        // Equal rows cannot be told apart, so all that share a value with a changed one are written again.
        Column column = lookUp.orElseThrow(() -> new Unfollowable("it has no column by which to find its rows"));
        Dialect dialect = bench().dialect();
        Slot slot = changes.design().used().of(step).get(table.columns().indexOf(column));
        KeySet keys = KeySet.of(
                bench(),
                List.of("select " + slot.name() + " from " + changed.table().sql()),
                column);
        SignedRows own = changed.rows()
                .through(rows ->
                        changes.sql().renamed(rows, changes.design().used().of(step), table.columns(), true));
        Staged rows = changes.stage(SignedRows.added(table.matching(keys))
                .plus(own)
                .net(dialect, table.columns())
                .query());
        if (count(rows.sql(), SignedRows.SIGN + " < 0") > 0) {
            throw new Unfollowable("the table lacked rows that were to be removed");
        }
        KeptTable.Update update = table.replace(
                keys.table().sql(),
                keys.asRowKey(),
                rows.rows() - added + removed,
                "select " + dialect.names("", table.columns()) + " from " + rows.sql(),
                rows.rows());
        return new Done(
                new KeptTable.Update(update.steps(), update.parts(), own, update.rows(), update.written()), how);
    }

    private long count(String from, String condition) {
        return bench().query("select count(*) from " + from + " as r where " + condition)
                .get(0)
                .count(0);
    }

    private Workbench bench() {
        return changes.bench();
    }
}
