package dev.sqlwarehouse.materialize.pipe;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.util.List;
import java.util.Optional;

/** Gives a column of a pipe's table the type that is now declared for it, where every landed value survives that. */
record ColumnConversion(BuildTarget target, Column stored, SqlType wanted) {
    /** Returns nothing where the table has the declared type, or has one whose limit the pipe checks itself. */
    static Optional<ColumnConversion> of(BuildTarget target, Column stored, Column declared) {
        Dialect dialect = target.dialect();
        SqlType wanted = dialect.parseType(dialect.type(declared.type()));
        if (!wanted.equals(stored.type())) {
            // An engine has several spellings for one type, and reports only one of them.
            wanted = target.bench()
                    .describe(dialect.noRows(List.of(declared)))
                    .get(0)
                    .type();
        }
        return wanted.equals(stored.type()) || PipeColumns.isNarrower(wanted, stored.type())
                ? Optional.empty()
                : Optional.of(new ColumnConversion(target, stored, declared.type()));
    }

    /** Returns the expression for the column's new values, or refuses the change. */
    String values() {
        Dialect dialect = target.dialect();
        String name = dialect.name(stored);
        // Engines have no cast between some types, and an empty column needs none.
        if (!target.bench().isDryRun() && !target.bench().anyRow(target.sql(), name + " is not null")) {
            return dialect.cast("null", wanted);
        }
        String converted = convert(name, stored.type(), wanted);
        boolean widens =
                Widening.common(stored.type(), wanted, SqlType.UNBOUNDED).equals(Optional.of(wanted));
        if (!widens) {
            refuseIfAltered(name, convert(converted, wanted, stored.type()));
        }
        return converted;
    }

    /** A pipe's times are in UTC, whatever the session's zone. */
    private String convert(String value, SqlType from, SqlType to) {
        Dialect dialect = target.dialect();
        if (!Widening.isTemporal(from) || !Widening.isTemporal(to) || isZoned(from) == isZoned(to)) {
            return dialect.convert(value, from, to);
        }
        return isZoned(from)
                ? dialect.cast(value + " at time zone 'UTC'", to)
                : dialect.cast(dialect.cast(dialect.cast(value, SqlType.TIMESTAMP), SqlType.TEXT) + " || '+00:00'", to);
    }

    private static boolean isZoned(SqlType type) {
        return type instanceof SqlType.Timestamp time && time.zoned();
    }

    private void refuseIfAltered(String value, String convertedBack) {
        Dialect dialect = target.dialect();
        String text = dialect.cast(value, SqlType.TEXT);
        List<Row> altered;
        try {
            altered = target.bench()
                    .query("select %s from %s as t where %s is distinct from %s limit 1"
                            .formatted(text, target.sql(), text, dialect.cast(convertedBack, SqlType.TEXT)));
        } catch (DatabaseException failure) {
            if (failure.kind() != DatabaseException.Kind.REJECTED) {
                throw failure;
            }
            throw refusal("its values cannot be converted: " + failure.getMessage());
        }
        if (!altered.isEmpty()) {
            throw refusal("that would alter " + Cells.show(altered.get(0).text(0)));
        }
    }

    private WarehouseException refusal(String reason) {
        return new WarehouseException(
                target.node().info().location(),
                "the column " + stored.name() + " of " + target.relation() + " is "
                        + stored.type().standardName() + " and is now declared " + wanted.standardName() + ", but "
                        + reason,
                "declare its data_type as before, or alter the table's column yourself");
    }
}
