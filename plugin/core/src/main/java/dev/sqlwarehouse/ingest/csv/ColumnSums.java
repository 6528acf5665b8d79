package dev.sqlwarehouse.ingest.csv;

import dev.sqlwarehouse.ingest.values.ParsedNumber;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Holds the sum of the amounts in each column of some rows, read with one decimal separator. */
final class ColumnSums {
    private static final Pattern UNIT = Pattern.compile("\\h*(?:\\p{Lu}{0,2}\\p{Sc}|%)\\h*|^\\p{Lu}{3}\\h+|^kr\\.?\\h+"
            + "|(?<=\\d)(?:\\h+\\p{L}{1,3}\\.?|[元円원])$|(?<=\\d)['’](?=\\d{3})");

    /** No amount has more letters than these. */
    private static final int LONGEST_UNIT = 3;

    private final char separator;
    private final BigDecimal[] totals;
    private final long[] amounts;
    private final long[] terms;
    private final int[] scales;

    ColumnSums(int width, char separator) {
        this.separator = separator;
        this.totals = new BigDecimal[width];
        this.amounts = new long[width];
        this.terms = new long[width];
        this.scales = new int[width];
        Arrays.fill(totals, BigDecimal.ZERO);
    }

    /** Returns the number in a cell, with or without a currency or a percent sign, or null if it holds none. */
    static @Nullable BigDecimal amount(String text, char separator) {
        ParsedNumber number = ParsedNumber.parse(text, separator);
        if (number == null && mayHaveUnit(text)) {
            number = ParsedNumber.parse(UNIT.matcher(text).replaceAll(""), separator);
        }
        return number == null ? null : number.value();
    }

    /** Most cells that are no number are names or dates, and this spares them the pattern. */
    private static boolean mayHaveUnit(String text) {
        boolean unit = false;
        boolean digit = false;
        int letters = 0;
        for (int at = 0; at < text.length(); at++) {
            char character = text.charAt(at);
            letters += Character.isLetter(character) ? 1 : 0;
            if (letters > LONGEST_UNIT || character == ':') {
                return false;
            }
            digit |= Character.isDigit(character);
            unit |= "%'’".indexOf(character) >= 0 || Character.getType(character) == Character.CURRENCY_SYMBOL;
        }
        return digit && (unit || letters > 0);
    }

    @Nullable
    BigDecimal amount(CsvRow row, int column) {
        return amount(row.text(column), separator);
    }

    int width() {
        return totals.length;
    }

    void add(CsvRow row) {
        count(row, 1);
    }

    /** Returns the sums of the other rows. */
    ColumnSums without(List<CsvRow> rows) {
        ColumnSums rest = fresh();
        System.arraycopy(totals, 0, rest.totals, 0, width());
        System.arraycopy(amounts, 0, rest.amounts, 0, width());
        System.arraycopy(terms, 0, rest.terms, 0, width());
        System.arraycopy(scales, 0, rest.scales, 0, width());
        rows.forEach(row -> rest.count(row, -1));
        return rest;
    }

    /** Returns the sums of the rows that were added after {@code earlier} was copied from these. */
    ColumnSums since(ColumnSums earlier) {
        ColumnSums rest = without(List.of());
        for (int column = 0; column < width(); column++) {
            rest.totals[column] = totals[column].subtract(earlier.totals[column]);
            rest.amounts[column] -= earlier.amounts[column];
            rest.terms[column] -= earlier.terms[column];
        }
        return rest;
    }

    private void count(CsvRow row, int sign) {
        for (int column = 0; column < width(); column++) {
            BigDecimal amount = amount(row, column);
            if (amount != null) {
                totals[column] = totals[column].add(sign > 0 ? amount : amount.negate());
                amounts[column] += sign;
                terms[column] += amount.signum() == 0 ? 0 : sign;
                scales[column] = Math.max(scales[column], amount.scale());
            }
        }
    }

    BigDecimal total(int column) {
        return totals[column];
    }

    /** Returns how many of the column's amounts are not zero. */
    long terms(int column) {
        return terms[column];
    }

    /** Returns whether both have the same sums, to the same number of decimals. */
    boolean isLike(ColumnSums other) {
        return Arrays.equals(totals, other.totals);
    }

    /** Returns how many cells held an amount. */
    long cells() {
        return Arrays.stream(amounts).sum();
    }

    /** Returns whether the row holds the column's sum to the last digit, and that is not zero. */
    boolean isExactSum(CsvRow row, int column) {
        BigDecimal amount = amount(row, column);
        return amount != null && amount.signum() != 0 && amount.compareTo(totals[column]) == 0;
    }

    /** Returns empty sums that read amounts as these do. */
    ColumnSums fresh() {
        return new ColumnSums(width(), separator);
    }

    boolean isWhole(int column) {
        return scales[column] == 0;
    }

    /** Returns whether the row holds the column's sum. A report adds first and rounds then, so each amount may be half a step off. */
    boolean isSum(CsvRow row, int column) {
        BigDecimal amount = amount(row, column);
        if (amount == null || amounts[column] == 0) {
            return false;
        }
        BigDecimal rounding = halfStep(scales[column])
                .multiply(BigDecimal.valueOf(amounts[column]))
                .add(halfStep(amount.scale()));
        // Small counts are never rounded, and would otherwise always seem to add up.
        BigDecimal allowed = rounding.min(amount.abs().movePointLeft(isWhole(column) ? 2 : 1));
        return amount.subtract(totals[column]).abs().compareTo(allowed) <= 0;
    }

    /** Returns at least as much as {@link #isSum} allows an amount of this size to be off. */
    double mostRounding(int column, double amount) {
        double rounding = 0.5 + amounts[column] * halfStep(scales[column]).doubleValue();
        return Math.min(rounding, Math.abs(amount) / (isWhole(column) ? 100 : 10)) + Math.abs(amount) * 1e-9;
    }

    boolean isMean(CsvRow row, int column) {
        BigDecimal amount = amount(row, column);
        BigDecimal count = BigDecimal.valueOf(amounts[column]);
        return amount != null
                && amount.signum() != 0
                && amounts[column] > 1
                && amount.multiply(count)
                                .subtract(totals[column])
                                .abs()
                                .compareTo(halfStep(amount.scale()).multiply(count))
                        <= 0;
    }

    private static BigDecimal halfStep(int scale) {
        return BigDecimal.valueOf(5, Math.max(0, scale) + 1);
    }
}
