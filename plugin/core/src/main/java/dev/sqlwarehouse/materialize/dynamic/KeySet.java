package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.refresh.Restriction;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Holds values of one column, in a scratch table. */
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
    static KeySet of(StagingArea staging, List<String> queries, Column column) {
        String name = staging.dialect().name(column);
        return in(
                staging,
                staging.stage("select distinct k as " + name + " from (" + String.join(" union all ", queries)
                        + ") as found(k)"),
                column);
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
