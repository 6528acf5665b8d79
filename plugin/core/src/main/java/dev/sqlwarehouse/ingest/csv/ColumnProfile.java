package dev.sqlwarehouse.ingest.csv;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.ingest.values.CommonDates;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Describes what the data rows have in one column, so that another row's cell can be told to be like them or unlike them. */
final class ColumnProfile {
    private static final Pattern KEY_NAME = Pattern.compile(
            "(?iu)(?:.*[^\\p{L}])?(?:id|key|no\\.?|nr\\.?|number|code|year|zip)|#|(?-i:.*\\p{Ll}I[dD])");

    private static final Pattern NAME_NAME =
            Pattern.compile("(?iu)(?:.*[^\\p{L}])?(?:name|title|campaign|account|ad|ad group|ad set)");

    private static final Pattern HEADCOUNT_NAME =
            Pattern.compile("(?iu).*(?:reach|unique|distinct|users|visitors|people|reichweite|alcance|couverture).*");

    private static final Pattern SERIAL = Pattern.compile("\\d+|(?<!\\p{L})[A-Za-z]$");

    /** Says how a cell stands to the rest of its column. */
    enum Cell {
        /** It tells nothing, as does a currency that every row repeats. */
        NEUTRAL,
        AMOUNT,
        /** It is empty where the other rows have a name, a date or a key. */
        BLANK,
        /** It is such a gap, spelled as "--" or the like. */
        DASHES,
        /** It holds words where the other rows have numbers or dates. */
        MISFIT,
        /** It mentions a total, and the other rows do not. */
        TOTAL,
        /** It ends in a colon or gives the number of rows, as a label does in any language. */
        CAPTION,
        /** It starts with a word like "all", and no other row has it. */
        ALL,
        /** It is a name that no other row has, or else a label. */
        NEW_NAME,
        /** It is one of the other rows' names, or the next in their series. */
        LIKE_NAME,
        NEW_DATE,
        NEW_KEY
    }

    private final int position;
    private final ColumnSums sums;
    private final List<String> nullValues;
    private final int rows;
    private final List<String> values;
    private final List<BigDecimal> amounts;
    private final boolean numeric;
    private final boolean dated;
    private final boolean namedAsKey;
    private final String name;

    ColumnProfile(int position, String name, List<CsvRow> body, ColumnSums sums, List<String> nullValues) {
        this.position = position;
        this.name = name;
        this.sums = sums;
        this.nullValues = nullValues;
        this.rows = body.size();
        this.values = body.stream()
                .map(row -> row.text(position))
                .filter(this::isValue)
                .toList();
        this.amounts = body.stream()
                .flatMap(row -> Stream.ofNullable(sums.amount(row, position)))
                .toList();
        this.numeric = amounts.size() * 2 > values.size();
        this.dated = !numeric && values.stream().filter(ColumnProfile::isDate).count() * 2 > values.size();
        this.namedAsKey = KEY_NAME.matcher(name).matches();
    }

    static boolean isDate(String text) {
        return CommonDates.DAY_FIRST.parse(text) != null || CommonDates.MONTH_FIRST.parse(text) != null;
    }

    private boolean isValue(String text) {
        return !nullValues.contains(text)
                && (text.chars().anyMatch(Character::isLetterOrDigit) || TotalLabels.isLabel(text));
    }

    List<BigDecimal> amounts() {
        return amounts;
    }

    boolean isDated() {
        return dated;
    }

    boolean holdsNames() {
        return NAME_NAME.matcher(name).matches();
    }

    /** Returns whether it counts people, whose total is less than the sum of its parts. */
    boolean countsHeads() {
        return HEADCOUNT_NAME.matcher(name).matches();
    }

    boolean isMeasure() {
        return numeric && !namedAsKey;
    }

    /** Returns whether a data row has what this row has. */
    boolean isFamiliar(CsvRow row) {
        return values.contains(row.text(position));
    }

    /** Returns the amounts that are not zero, less those that cancel each other, as a payment and its refund do. */
    List<BigDecimal> terms() {
        Map<BigDecimal, Integer> balance = new LinkedHashMap<>();
        amounts.forEach(amount -> balance.merge(amount.abs().stripTrailingZeros(), amount.signum(), Integer::sum));
        return balance.entrySet().stream()
                .flatMap(each -> Collections.nCopies(
                        Math.abs(each.getValue()),
                        each.getValue() < 0 ? each.getKey().negate() : each.getKey())
                        .stream())
                .toList();
    }

    Cell cellOf(CsvRow row) {
        String text = row.text(position);
        if (!isValue(text)) {
            boolean identifies = !numeric || namedAsKey || position == 0;
            boolean alwaysFilled = !values.isEmpty() && values.size() * 10 >= rows * 9;
            return !(identifies && alwaysFilled) ? Cell.NEUTRAL : text.isEmpty() ? Cell.BLANK : Cell.DASHES;
        }
        BigDecimal amount = sums.amount(row, position);
        if (amount != null && numeric) {
            if (namedAsKey) {
                return values.stream().allMatch(text::equals) ? Cell.NEUTRAL : Cell.NEW_KEY;
            }
            return position == 0 && isNextNumber(amount) ? Cell.NEW_KEY : Cell.AMOUNT;
        }
        if (isDate(text)) {
            return values.contains(text) ? Cell.NEUTRAL : Cell.NEW_DATE;
        }
        return wordsOf(text);
    }

    private Cell wordsOf(String text) {
        if (values.contains(text)) {
            return numeric || values.stream().allMatch(text::equals) ? Cell.NEUTRAL : Cell.LIKE_NAME;
        }
        if (text.chars().noneMatch(Character::isLetter) && (numeric || text.contains(":") || text.contains("%"))) {
            return Cell.NEUTRAL;
        }
        if (values.stream().map(ColumnProfile::stem).anyMatch(stem(text)::equals)) {
            return Cell.LIKE_NAME;
        }
        if ((TotalLabels.isLabel(text)
                        && values.stream().filter(TotalLabels::isLabel).count() * 2 <= values.size())
                || (TotalLabels.mentionsTotal(text) && values.stream().noneMatch(TotalLabels::mentionsTotal))) {
            return Cell.TOTAL;
        }

        if (isTyped()) {
            return Cell.MISFIT;
        }

        if (TotalLabels.saysAll(text)) {
            return Cell.ALL;
        }
        boolean countsRows = text.matches("\\D*" + rows + "\\D+")
                && values.stream().noneMatch(other -> other.matches(".*(?<!\\d)\\d{1,3}(?!\\d).*"));
        return countsRows || text.matches(".*[:：]") ? Cell.CAPTION : Cell.NEW_NAME;
    }

    /** Returns whether every data row has a number or a date here. */
    boolean isTyped() {
        return dated || (numeric && amounts.size() == values.size());
    }

    /** Names of one series, such as "Week 9" and "Week 10" or "Plan A" and "Plan B", have the same stem. */
    private static String stem(String name) {
        return SERIAL.matcher(name).replaceAll("0");
    }

    private boolean isNextNumber(BigDecimal amount) {
        return sums.isWhole(position) && stepWith(amount).equals(Optional.of(BigDecimal.ONE));
    }

    /** Returns the step by which the amounts and this one count up, as 10, 20 and 30 do, if there is one. */
    Optional<BigDecimal> stepWith(BigDecimal amount) {
        List<BigDecimal> sorted =
                Stream.concat(amounts.stream(), Stream.of(amount)).sorted().toList();
        Set<BigDecimal> steps = IntStream.range(1, sorted.size())
                .mapToObj(index ->
                        sorted.get(index).subtract(sorted.get(index - 1)).stripTrailingZeros())
                .collect(toSet());
        return steps.size() == 1 ? steps.stream().findAny() : Optional.empty();
    }
}
