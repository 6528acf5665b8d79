package dev.sqlwarehouse.engine.duckdb;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.util.Optional;

/** Lists the casts that either keep a value or fail. */
final class ExactCasts {
    private ExactCasts() {}

    /** The result is empty where a cast might round, or read a value another way than the careful reader does. */
    static Optional<String> of(Dialect dialect, String value, SqlType from, SqlType to) {
        String cast = dialect.cast(value, to);
        if (from instanceof SqlType.Text && to instanceof SqlType.Text text) {
            return checked(
                    "not contains(" + value + ", chr(0))"
                            + (text.length() == SqlType.UNBOUNDED
                                    ? ""
                                    : " and length(" + value + ") <= " + text.length()),
                    value,
                    cast);
        }
        if ((from instanceof SqlType.Day && Widening.isTemporal(to) && !isFinerThanMicros(to))
                || (from instanceof SqlType.Timestamp time
                        && time.precision() <= 6
                        && to instanceof SqlType.Timestamp other
                        && other.precision() == 6)) {
            // Through a timestamp, a zone is UTC's whatever the session's is.
            String utc = from instanceof SqlType.Timestamp time && time.zoned()
                    ? "make_timestamp(epoch_us(" + value + "))"
                    : value;
            String zoned = to instanceof SqlType.Timestamp other && other.zoned()
                    ? "make_timestamptz(epoch_us(" + utc + "))"
                    : dialect.cast(utc, to);
            return checked(utc + " >= date '0001-01-01' and " + utc + " < date '10000-01-01'", value, zoned);
        }
        boolean keeps = (from.equals(to) && (to instanceof SqlType.Bool || to instanceof SqlType.Floating))
                || (from instanceof SqlType.Whole && (to instanceof SqlType.Whole || to.equals(SqlType.TEXT)))
                || (to instanceof SqlType.Decimal decimal
                        && decimal.precision() <= dialect.widestDecimal()
                        && (from instanceof SqlType.Whole
                                || (from instanceof SqlType.Decimal own && own.scale() <= decimal.scale())));
        return keeps ? Optional.of(cast) : Optional.empty();
    }

    /** Returns a column of a file in its declared type. A number that this would round, or that JSON's reader already may have, is an error. */
    static String declared(Dialect dialect, Column column) {
        String value = dialect.name(column);
        String text = dialect.cast(value, SqlType.TEXT);
        if (!(column.type() instanceof SqlType.Whole || column.type() instanceof SqlType.Decimal)) {
            return dialect.cast(value, column.type());
        }
        // DuckDB gives a decimal without a size three places.
        int scale = column.type() instanceof SqlType.Decimal decimal
                ? decimal.scale() == SqlType.UNBOUNDED ? 3 : decimal.scale()
                : 0;
        return "case when not regexp_full_match(trim(%1$s), '[-+]?\\d*(\\.\\d{0,%2$s}0*)?') or (typeof(%3$s) = 'DOUBLE' and length(trim(%1$s, '-0.')) > 16) then error(%1$s || %4$s) else %5$s end"
                .formatted(
                        text,
                        scale,
                        value,
                        SqlText.literal(" in the column " + column.name() + " cannot be kept as "
                                + column.type().standardName()),
                        dialect.cast(text, column.type()));
    }

    private static boolean isFinerThanMicros(SqlType type) {
        return type instanceof SqlType.Timestamp time && time.precision() > 6;
    }

    private static Optional<String> checked(String condition, String value, String result) {
        return Optional.of("case when " + value + " is null or (" + condition + ") then " + result
                + " else error('a value does not fit') end");
    }
}
