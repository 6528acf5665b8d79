package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.refresh.Restriction;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Holds values of one column. */
record KeySet(Staged table, Column column, boolean hasNull) {
    /** Returns the values that a staged column holds. */
    static KeySet in(StagingArea staging, Staged table, Column column) {
        return new KeySet(
                table,
                column,
                !KeyChecks.observe(staging, table.sql(), List.of(column))
                        .nullable()
                        .isEmpty());
    }

    /** Returns the values that any of these one-column queries gives. */
    static KeySet of(Deltas deltas, List<String> queries, Column column) {
        StagingArea staging = deltas.staging();
        String name = staging.dialect().name(column);
        String query =
                "select distinct k as " + name + " from (" + String.join(" union all ", queries) + ") as found(k)";
        Staged keys = deltas.sparesStatements() ? deltas.reuse(query, 5) : staging.stage(query);
        if (keys.rows() != Staged.UNCOUNTED) {
            return in(staging, keys, column);
        }
        Row counts = staging.query("select count(*), count(" + name + ") from " + keys.sql() + " as r")
                .get(0);
        return new KeySet(
                new Staged(keys.table(), keys.sql(), counts.count(0)), column, counts.count(0) > counts.count(1));
    }

    /** Returns the rows that have one of the values. NULL is looked up apart, since no index serves an OR. */
    String select(Slot slot, Function<Restriction, String> rows) {
        String found = "select * from (" + rows.apply(Restriction.among(slot, table.sql(), column)) + ") as r";
        return hasNull
                ? found + " union all select * from (" + rows.apply(new Restriction(slot, Optional.empty())) + ") as r"
                : found;
    }

    RowKey asRowKey() {
        return new RowKey(List.of(column), hasNull ? Set.of(column.name()) : Set.of());
    }
}
