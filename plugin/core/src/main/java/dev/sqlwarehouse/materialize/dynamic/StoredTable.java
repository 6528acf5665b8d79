package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Optional;

/** Represents the table that holds an operator's rows: the dynamic table itself, or an auxiliary table. It is read at its {@code snapshot}, if it has one.
 * One that {@code repeatsGroups} may hold several rows for a value of all its other columns, whose counts in the last add up. */
record StoredTable(
        StagingArea staging,
        Relation relation,
        Optional<String> snapshot,
        boolean repeatsGroups,
        List<Column> columns,
        long rows) {

    /**
     * Holds a change to it that is ready to be published.
     *
     * @param parts queries that together hold its rows as they will be
     * @param written how many rows the steps write
     */
    record Update(List<Step> steps, List<String> parts, Delta delta, long rows, long written) {}

    String sql() {
        return addedUp(asStored());
    }

    String asStored() {
        return snapshot.map(id -> dialect().atSnapshot(relation, id))
                .orElse(dialect().name(relation));
    }

    private String addedUp(String table) {
        return repeatsGroups
                ? "(select %1$s, sum(%2$s) as %2$s from %3$s group by %1$s)"
                        .formatted(
                                dialect().names("", columns.subList(0, columns.size() - 1)),
                                dialect().name(columns.get(columns.size() - 1)),
                                table)
                : table;
    }

    /** Returns its rows as they are when they are read, and so after any write that has come by then. */
    String selectLatest() {
        return "select " + dialect().names("", columns) + " from "
                + addedUp(dialect().name(relation));
    }

    /** Returns the update that puts a query's rows in place of its own. Its delta can be read only after its steps. */
    Update overwrite(String query) {
        return new Update(
                Step.writes(dialect().overwrite(relation, query)),
                List.of(selectLatest()),
                Delta.added(selectLatest()).plus(Delta.removed(selectAll())).net(dialect(), columns),
                rows,
                Staged.UNCOUNTED);
    }

    /** A write that was not counted is taken to leave about as many rows as there were. */
    private long rowsAfter(long removed, long added) {
        return removed == Staged.UNCOUNTED || added == Staged.UNCOUNTED ? rows : rows - removed + added;
    }

    String selectAll() {
        return "select " + dialect().names("", columns) + " from " + sql();
    }

    /** Returns its rows with these values of a key. */
    String matching(KeySet keys) {
        return keys.select(
                Slot.ONE,
                restriction -> restriction.applyTo(selectAll(), dialect().name(keys.column()), dialect()));
    }

    /** Returns its rows whose key is in the table {@code keys}, or with "not", is not. */
    String matching(String not, String keys, RowKey key) {
        return selectAll() + " as t where " + not + " exists (select 1 from " + keys + " as s where "
                + dialect().sameKey(key, "s", "t") + ")";
    }

    /** Puts {@code count} rows in place of the {@code replaced} ones whose key is in the table {@code keys}. */
    Update replace(String keys, RowKey key, long replaced, String newRows, long count) {
        return new Update(
                dialect().replaceKeys(relation, key, keys, columns, "(" + newRows + ")").stream()
                        .<Step>map(sql -> new Step.Write(sql, Step.Joins.BY_INDEX))
                        .toList(),
                List.of(matching("not", keys, key), newRows),
                Delta.added(newRows).plus(Delta.removed(matching("", keys, key))),
                rowsAfter(replaced, count),
                count);
    }

    /** Replaces rows that have been staged already, so that the table is not searched for them again. */
    Update replace(Staged old, RowKey key, String newRows, long count) {
        if (staging.isNothing(old.rows())) {
            return append(newRows, count);
        }
        Update update = replace(old.sql(), key, old.rows(), newRows, count);
        return new Update(
                update.steps(),
                update.parts(),
                Delta.added(newRows).plus(Delta.removed(old.selectAll())),
                update.rows(),
                count);
    }

    Update append(String newRows, long count) {
        return new Update(
                Step.writes(List.of(dialect().insert(relation, columns, "(" + newRows + ")"))),
                List.of(selectAll(), newRows),
                Delta.added(newRows),
                rowsAfter(0, count),
                count);
    }

    /** Returns the update whose {@code steps} put all these rows in place of the table's own. */
    Update replaceAll(List<Step> steps, String newRows, long count) {
        return new Update(steps, List.of(newRows), Delta.added(newRows).plus(Delta.removed(selectAll())), count, count);
    }

    private Dialect dialect() {
        return staging.dialect();
    }
}
