package dev.sqlwarehouse.sql;

import java.util.Optional;

/** Finds a type that holds every value of two others, whatever the values are. */
public final class Widening {
    private Widening() {}

    /** Gives {@code stored} itself wherever that will do. */
    public static Optional<SqlType> common(SqlType stored, SqlType incoming, int widestDecimal) {
        if (isSame(stored.standardName(), incoming.standardName())) {
            return Optional.of(stored);
        }
        if (stored instanceof SqlType.Text one && incoming instanceof SqlType.Text other) {
            return Optional.of(one.length() >= other.length() ? stored : incoming);
        }
        if (stored instanceof SqlType.Whole one && incoming instanceof SqlType.Whole other) {
            return Optional.of(one.bits() >= other.bits() ? stored : incoming);
        }
        if (isExact(stored) && isExact(incoming)) {
            return Optional.of(exact(asDecimal(stored), asDecimal(incoming), widestDecimal));
        }
        if (fitsDouble(stored) && fitsDouble(incoming)) {
            return Optional.of(SqlType.DOUBLE);
        }
        return isTemporal(stored) && isTemporal(incoming) ? temporal(stored, incoming) : Optional.empty();
    }

    // Letter case counts within the quotes of a type's name, or of an enum's values.
    private static boolean isSame(String one, String other) {
        return (one.contains("\"") || one.contains("'")) ? one.equals(other) : one.equalsIgnoreCase(other);
    }

    // Past the widest decimal, whole digits give way: a cast that overflows fails, where one that loses scale would
    // round.
    private static SqlType exact(SqlType.Decimal one, SqlType.Decimal other, int widest) {
        int scale = Math.max(one.scale(), other.scale());
        if (scale == SqlType.UNBOUNDED) {
            return new SqlType.Decimal(SqlType.UNBOUNDED, SqlType.UNBOUNDED);
        }
        int whole = Math.max(one.precision() - one.scale(), other.precision() - other.scale());
        return new SqlType.Decimal(Math.min(widest, whole + scale), scale);
    }

    private static Optional<SqlType> temporal(SqlType stored, SqlType incoming) {
        if (stored instanceof SqlType.Timestamp one && incoming instanceof SqlType.Timestamp other) {
            int precision = Math.max(one.precision(), other.precision());
            // Not every engine has a zoned type finer than microseconds.
            return one.zoned() != other.zoned() && precision > 6
                    ? Optional.empty()
                    : Optional.of(new SqlType.Timestamp(precision, one.zoned() || other.zoned()));
        }
        return Optional.of(stored instanceof SqlType.Timestamp ? stored : incoming);
    }

    private static SqlType.Decimal asDecimal(SqlType type) {
        return type instanceof SqlType.Whole whole ? new SqlType.Decimal(whole.digits(), 0) : (SqlType.Decimal) type;
    }

    private static boolean fitsDouble(SqlType type) {
        return type instanceof SqlType.Floating || (type instanceof SqlType.Whole whole && whole.bits() <= 32);
    }

    private static boolean isExact(SqlType type) {
        return type instanceof SqlType.Whole || type instanceof SqlType.Decimal;
    }

    public static boolean isNumber(SqlType type) {
        return isExact(type) || type instanceof SqlType.Floating;
    }

    public static boolean isTemporal(SqlType type) {
        return type instanceof SqlType.Day || type instanceof SqlType.Timestamp;
    }
}
