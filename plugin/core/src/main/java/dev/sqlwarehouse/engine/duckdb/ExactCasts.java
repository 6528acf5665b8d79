package dev.sqlwarehouse.engine.duckdb;

import dev.sqlwarehouse.engine.dialect.Dialect;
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

    private static boolean isFinerThanMicros(SqlType type) {
        return type instanceof SqlType.Timestamp time && time.precision() > 6;
    }

    private static Optional<String> checked(String condition, String value, String result) {
        return Optional.of("case when " + value + " is null or (" + condition + ") then " + result
                + " else error('a value does not fit') end");
    }
}
