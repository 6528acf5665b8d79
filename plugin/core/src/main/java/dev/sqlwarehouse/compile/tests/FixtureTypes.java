package dev.sqlwarehouse.compile.tests;

import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the type in which a unit test's value stays as it was written. */
public final class FixtureTypes {
    private static final int WIDEST_DECIMAL = 38;
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,2})?");
    private static final Pattern TIME =
            Pattern.compile(".*\\d[T ](\\d\\d?:[\\d:]+)(?:\\.(\\d*?)0*)? ?(Z|[-+][\\d:]+)?");

    private FixtureTypes() {}

    /** Returns {@code type} itself, unless a cast to that would round or cut the value. */
    public static SqlType holding(String value, SqlType type) {
        if ((type instanceof SqlType.Whole || type instanceof SqlType.Decimal)
                && NUMBER.matcher(value.strip()).matches()) {
            int scale = new BigDecimal(value.strip()).stripTrailingZeros().scale();
            return scale > (type instanceof SqlType.Decimal decimal ? decimal.scale() : 0)
                    ? new SqlType.Decimal(WIDEST_DECIMAL, Math.min(scale, WIDEST_DECIMAL))
                    : type;
        }
        Matcher time = TIME.matcher(value.strip());
        if (!Widening.isTemporal(type) || !time.matches()) {
            return type;
        }
        int digits = time.group(2) == null ? 0 : time.group(2).length();
        boolean shifted = time.group(3) != null && time.group(3).matches(".*[1-9].*");
        if (type instanceof SqlType.Timestamp own) {
            return new SqlType.Timestamp(Math.max(own.precision(), digits), own.zoned() || shifted);
        }
        return digits == 0 && !shifted && time.group(1).matches("[0:]+") ? type : new SqlType.Timestamp(6, shifted);
    }
}
