package dev.sqlwarehouse.ingest.seed;

import dev.sqlwarehouse.ingest.values.ParsedNumber;
import dev.sqlwarehouse.sql.SqlType;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts how a column's values fit when they are read as numbers with one decimal separator. */
final class NumberTally {
    /** This is the widest decimal of DuckDB and Trino. */
    static final int MOST_DIGITS = 38;

    final char separator;
    long matches;

    @Nullable
    ExampleValue firstMisfit;

    @Nullable
    ExampleValue firstPrefixed;

    @Nullable
    ExampleValue firstScientific;

    @Nullable
    ExampleValue firstFraction;

    @Nullable
    ExampleValue firstGrouped;

    char thousandsMark;
    boolean respelled;
    private int wholeDigits;
    private int scale;
    private int bits;

    NumberTally(char separator) {
        this.separator = separator;
    }

    void add(@Nullable ParsedNumber numeral, String text, int line) {
        if (numeral == null) {
            firstMisfit = first(firstMisfit, text, line);
            return;
        }
        matches++;
        respelled |= !numeral.canonical().equals(text);
        if (numeral.scale() > 0) {
            firstFraction = first(firstFraction, text, line);
        }
        if (numeral.thousandsMark() != 0) {
            firstGrouped = first(firstGrouped, text, line);
            thousandsMark = numeral.thousandsMark();
        }
        if (numeral.form() == ParsedNumber.Form.SCIENTIFIC) {
            firstScientific = first(firstScientific, text, line);
            BigDecimal value = numeral.value();
            widen(value.precision() - value.scale(), value.scale());
            return;
        }
        if (numeral.form() == ParsedNumber.Form.PREFIXED) {
            firstPrefixed = first(firstPrefixed, text, line);
        }
        widen(numeral.wholeDigits(), numeral.scale());
        // Only at the length of a type's largest value does the length not tell whether it fits.
        int digits = numeral.wholeDigits();
        if (scale == 0 && ((digits == 10 && bits < 32) || (digits == 19 && bits < 64))) {
            bits = Math.max(bits, numeral.value().toBigInteger().bitLength());
        }
    }

    private void widen(int otherWholeDigits, int otherScale) {
        wholeDigits = Math.max(wholeDigits, otherWholeDigits);
        scale = Math.max(scale, otherScale);
    }

    private static ExampleValue first(@Nullable ExampleValue earlier, String text, int line) {
        return earlier == null ? new ExampleValue(line, text) : earlier;
    }

    boolean readsAll() {
        return matches > 0 && firstMisfit == null;
    }

    /** Returns the narrowest exact type, or empty if the values have too many digits for any. */
    Optional<SqlType> type() {
        if (scale == 0 && wholeDigits <= 10 && bits < 32) {
            return Optional.of(SqlType.INTEGER);
        }
        return scale == 0 && wholeDigits <= 19 && bits < 64 ? Optional.of(SqlType.BIGINT) : decimalType();
    }

    Optional<SqlType> decimalType() {
        int precision = Math.max(wholeDigits, 1) + scale;
        return precision <= MOST_DIGITS ? Optional.of(new SqlType.Decimal(precision, scale)) : Optional.empty();
    }
}
