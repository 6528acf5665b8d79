package dev.sqlwarehouse.materialize.mirror;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.CommonType;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Holds rows of an application's table, staged in the warehouse.
 *
 * @param rows a table or nested query with at least all rows that differ from the mirror's, each key once
 * @param gone the condition that a row {@code t} of the mirror meets if its key no longer exists
 * @param stored the mirror, or those of its rows that may have changed
 */
record MirrorRows(MirrorColumns columns, String rows, String gone, String stored) {
    static final String CHANGE = "__wh_change";

    /** Returns a query for the rows that differ from the mirror's, and the keys that only the mirror has. */
    String changes(Dialect dialect) {
        List<Column> all = columns.columns();
        List<Column> key = columns.rowKey().columns();
        String absent = "t." + dialect.name(key.get(0)) + " is null";
        String differs = all.stream().map(column -> differs(column, dialect)).collect(joining(" or "));
        String keysAlone = all.stream()
                .map(column -> key.contains(column) ? "t." + dialect.name(column) : dialect.cast("null", column.type()))
                .collect(joining(", "));

        return """
        select %s, case when %s then 'new' else 'changed' end as %s from %s as s left join %s as t on %s where %2$s or %s
        union all select %s, 'deleted' from %s as t where %s""".formatted(
                        dialect.names("s.", all),
                        absent,
                        CHANGE,
                        rows,
                        stored,
                        sameKey(dialect),
                        differs,
                        keysAlone,
                        stored,
                        gone);
    }

    /** Equal values may still differ, as 1.0 does from 1.00, or a day from 24 hours. */
    private static String differs(Column column, Dialect dialect) {
        SqlType type = column.type();
        boolean byText = type instanceof SqlType.Floating
                || (type instanceof SqlType.Decimal decimal && decimal.scale() == SqlType.UNBOUNDED)
                || (type instanceof SqlType.Other
                        && CommonType.of(type)
                                .filter(common -> common != CommonType.JSON)
                                .isEmpty());
        UnaryOperator<String> value =
                side -> byText ? dialect.cast(side + dialect.name(column), SqlType.TEXT) : side + dialect.name(column);
        return value.apply("s.") + " is distinct from " + value.apply("t.");
    }

    String sameKey(Dialect dialect) {
        return dialect.sameKey(columns.rowKey(), "s", "t");
    }
}
