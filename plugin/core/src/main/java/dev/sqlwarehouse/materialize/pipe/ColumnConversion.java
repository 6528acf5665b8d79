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
    private static final SqlType.Timestamp INSTANT = new SqlType.Timestamp(6, true);

    /** Returns nothing where the table has the declared type, or has one whose limit the pipe checks itself. */
    static Optional<ColumnConversion> of(BuildTarget target, Column stored, Column declared) {
        Dialect dialect = target.dialect();
        SqlType wanted = dialect.parseType(dialect.type(declared.type()));
        if (!wanted.equals(stored.type())) {
            // An engine has several spellings for one type, and reports only one of them.
            wanted = target.staging()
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
        if (!target.staging().isDryRun() && !target.staging().anyRow(target.sql(), name + " is not null")) {
            return dialect.cast("null", wanted);
        }
        String converted = convert(name, stored.type(), wanted);
        boolean widens =
                Widening.common(stored.type(), wanted, SqlType.UNBOUNDED).equals(Optional.of(wanted));
        if (!widens) {
            refuseIfAltered(name, converted);
        }
        return converted;
    }

    /** A pipe's times are in UTC, whatever the session's zone. */
    private String convert(String value, SqlType from, SqlType to) {
        Dialect dialect = target.dialect();
        if (from instanceof SqlType.Floating && to instanceof SqlType.Floating) {
            // The record said 0.1, and a direct cast would lay open how the shorter type had to store that.
            return dialect.cast(dialect.cast(value, SqlType.TEXT), to);
        }
        if (from instanceof SqlType.Text && to instanceof SqlType.Timestamp) {
            String offset = "coalesce(nullif(substr(%s, length(%s) + 1), ''), '+00:00')"
                    .formatted(timeOf(value), clockOf(value));
            return convert(
                    dialect.cast(asText(wallTimeOf(value), SqlType.TIMESTAMP) + " || " + offset, INSTANT), INSTANT, to);
        }
        if (isZoned(from) && to instanceof SqlType.Text) {
            return dialect.cast(asText(value + " at time zone 'UTC'", SqlType.TIMESTAMP) + " || '+00:00'", to);
        }
        if (!Widening.isTemporal(from) || !Widening.isTemporal(to) || isZoned(from) == isZoned(to)) {
            return dialect.convert(value, from, to);
        }
        return isZoned(from)
                ? dialect.cast(value + " at time zone 'UTC'", to)
                : dialect.cast(asText(value, SqlType.TIMESTAMP) + " || '+00:00'", to);
    }

    private String asText(String value, SqlType by) {
        return target.dialect().cast(target.dialect().cast(value, by), SqlType.TEXT);
    }

    private static String timeOf(String text) {
        return "rtrim(substr(" + text + ", 12), 'Z')";
    }

    private static String clockOf(String text) {
        return "split_part(split_part(" + timeOf(text) + ", '+', 1), '-', 1)";
    }

    /** Returns an ISO date and time without its offset, in the spelling that every engine reads. */
    private static String wallTimeOf(String text) {
        return "rtrim(substr(" + text + ", 1, 10) || ' ' || " + clockOf(text) + ")";
    }

    /** Returns the condition that a value does not survive. Zeros that end a fraction or a time are mere spelling, but leading ones are not. */
    private String isAltered(String value, String converted) {
        SqlType from = stored.type();
        if (from instanceof SqlType.Text && wanted instanceof SqlType.Timestamp time) {
            var kept = new SqlType.Timestamp(Math.min(time.precision(), INSTANT.precision()), false);
            return "rtrim(%s, '0:. ') <> rtrim(%s, '0:. ') or (%s is not null and %s is null)"
                    .formatted(wallTimeOf(value), asText(wallTimeOf(value), kept), value, converted);
        }
        String before = convert(value, from, SqlType.TEXT);
        String after = convert(convert(converted, wanted, from), from, SqlType.TEXT);
        return from instanceof SqlType.Text && Widening.isNumber(wanted)
                ? withoutFinalZeros(before) + " is distinct from "
                        + withoutFinalZeros(convert(converted, wanted, SqlType.TEXT))
                : before + " is distinct from " + after;
    }

    private static String withoutFinalZeros(String number) {
        return "(case when %1$s like '%%.%%' and lower(%1$s) not like '%%e%%' then rtrim(rtrim(%1$s, '0'), '.') else %1$s end)"
                .formatted(number);
    }

    private static boolean isZoned(SqlType type) {
        return type instanceof SqlType.Timestamp time && time.zoned();
    }

    private void refuseIfAltered(String value, String converted) {
        Dialect dialect = target.dialect();
        String text = dialect.cast(value, SqlType.TEXT);
        List<Row> altered;
        try {
            altered = target.staging()
                    .query("select %s from %s as t where %s limit 1"
                            .formatted(text, target.sql(), isAltered(value, converted)));
        } catch (DatabaseException failure) {
            failure.rethrowUnlessRejected();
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
