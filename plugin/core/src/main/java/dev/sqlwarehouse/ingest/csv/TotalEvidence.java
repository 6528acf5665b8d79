package dev.sqlwarehouse.ingest.csv;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.ingest.csv.ColumnProfile.Cell;
import dev.sqlwarehouse.ingest.csv.TotalClaims.Verdict;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Weighs whether a row is the total of the data rows. A sum alone proves little, since 5 + 5 = 10 happens by chance. So each sum
 * counts by how unlikely it is, and each other cell by how unlike a data row it makes the row. Weights are in bits: ten stand
 * for a chance of about one in a thousand.
 */
final class TotalEvidence {
    private static final double ENOUGH = 10;

    /** A row that only its sums set apart needs this much, since the mistake of leaving it out would go unseen. */
    private static final double BEYOND_DOUBT = 16;

    /** Each further row that may be set aside gives chance more ways to make a sum. */
    private static final double EACH_COMPANION = -2;

    /** Two ordinary rows may share a price and a count, but hardly this many digits. */
    private static final double TELLING_COPY = 20;

    private static final double ANY_SUM = 3;
    private static final double EACH_FURTHER_TERM = 2;
    private static final double MOST_FOR_A_COPY = 3;
    private static final double MOST_FOR_A_SUM = 18;
    private static final double MORE_THAN_ALL_PARTS = -12;
    private static final double NO_SUM = -3;
    private static final int HINT = 5;
    private static final double NAMELESS = 4;
    private static final double STANDS_APART = 3;
    private static final double LESS_THAN_A_PART = -5;
    private static final double LIKE_DATA = -6;
    private static final double IDENTIFIED = -12;

    /** Only the weightiest of a row's marks counts, since they come together. */
    private static final Map<Cell, Integer> MARKS =
            Map.of(Cell.TOTAL, 10, Cell.MISFIT, 8, Cell.CAPTION, 7, Cell.DASHES, 6, Cell.ALL, HINT, Cell.BLANK, 3);

    static final Set<Cell> WORDS =
            Set.of(Cell.TOTAL, Cell.MISFIT, Cell.CAPTION, Cell.ALL, Cell.NEW_NAME, Cell.LIKE_NAME);
    static final Set<Cell> GAPS = Set.of(Cell.BLANK, Cell.DASHES);

    private final ColumnSums sums;
    private final List<ColumnProfile> columns;

    /** {@code body} may be a sample of the data rows, but {@code sums} are those of all. */
    TotalEvidence(List<String> names, List<CsvRow> body, ColumnSums sums, List<String> nullValues) {
        this.sums = sums;
        this.columns = IntStream.range(0, names.size())
                .mapToObj(position -> new ColumnProfile(position, names.get(position), body, sums, nullValues))
                .toList();
    }

    ColumnProfile column(int position) {
        return columns.get(position);
    }

    List<Cell> cellsOf(CsvRow row) {
        List<Cell> cells = columns.stream().map(column -> column.cellOf(row)).toList();
        IntPredicate strayZero =
                position -> row.text(position).equals("0") && !column(position).isFamiliar(row);
        // Some exports leave a total's name empty, and write 0 wherever else it has no value.
        boolean padded = cells.contains(Cell.BLANK)
                && IntStream.range(0, cells.size())
                        .filter(strayZero)
                        .anyMatch(position -> !column(position).isMeasure());
        return !padded
                ? cells
                : IntStream.range(0, cells.size())
                        .mapToObj(position -> !strayZero.test(position)
                                ? cells.get(position)
                                : column(position).isMeasure() ? Cell.NEUTRAL : Cell.DASHES)
                        .toList();
    }

    static List<Integer> positionsOf(Set<Cell> wanted, List<Cell> cells) {
        return IntStream.range(0, cells.size())
                .filter(position -> wanted.contains(cells.get(position)))
                .boxed()
                .toList();
    }

    /** Judges the row by the sums of the data that it holds, and by how well chance explains them. */
    Verdict verdictOn(CsvRow row, int companions) {
        List<Cell> cells = cellsOf(row);
        // A spreadsheet's total may add up a column of keys too.
        List<Integer> measures = positionsOf(
                cells.contains(Cell.TOTAL) ? Set.of(Cell.AMOUNT, Cell.NEW_KEY) : Set.of(Cell.AMOUNT), cells);
        List<Integer> summed = measures.stream()
                .filter(position -> sums.isSum(row, position) && sums.terms(position) > 0)
                .toList();
        if (summed.isEmpty()) {
            return Verdict.DATA;
        }
        double marks = weightOfMarks(row, cells, summed);
        // A quantity and its price add up together, so columns in proportion count once.
        Map<List<BigDecimal>, Double> byShares = new HashMap<>();
        summed.forEach(position -> byShares.merge(shares(position), weightOfSum(row, position, marks), Math::max));
        double against = measures.stream()
                .filter(position -> !sums.isSum(row, position))
                .mapToDouble(position -> weightOfOtherAmount(row, position, marks > HINT))
                .sum();
        double ofSums = against
                + byShares.values().stream().mapToDouble(weight -> weight).sum();
        double ofCopy = against + weightOfCopy(row, summed);
        if (marks + ofSums < ENOUGH) {
            return marks >= 0 && ofCopy >= TELLING_COPY ? Verdict.DOUBTFUL : Verdict.DATA;
        }
        // A name like "Total Gym" or one empty cell raises the suspicion, but does not settle it.
        double unaided = Math.min(marks, 0) + Math.max(ofSums, ofCopy) + EACH_COMPANION * companions;
        boolean settled = marks > HINT && !repeatsAllButARemark(row, cells, summed);
        return settled || unaided >= BEYOND_DOUBT ? Verdict.TOTAL : Verdict.DOUBTFUL;
    }

    /** Two orders of one product may have the same amount, and differ only in a remark that one of them lacks. */
    private boolean repeatsAllButARemark(CsvRow row, List<Cell> cells, List<Integer> summed) {
        return summed.size() == 1
                && sums.terms(summed.get(0)) == 1
                && column(0).isFamiliar(row)
                && positionsOf(WORDS, cells).isEmpty()
                && !cells.contains(Cell.DASHES)
                && positionsOf(GAPS, cells).stream().noneMatch(at -> column(at).holdsNames());
    }

    /** Weighs the digits that the row repeats of the only data row. One amount tells nothing, since it may be a price. */
    private double weightOfCopy(CsvRow row, List<Integer> summed) {
        List<BigDecimal> copied = summed.stream()
                .filter(position -> sums.terms(position) == 1 && sums.isExactSum(row, position))
                .map(position -> sums.total(position).stripTrailingZeros())
                .distinct()
                .toList();
        return copied.size() < 2
                ? 0
                : copied.stream()
                        .mapToDouble(amount -> bits(amount.unscaledValue().abs().doubleValue()))
                        .sum();
    }

    private double weightOfMarks(CsvRow row, List<Cell> cells, List<Integer> summed) {
        // A name like "Total Gym" is only a hint.
        boolean labelled = cells.contains(Cell.TOTAL) && TotalLabels.hasLabel(row);
        double weight = cells.stream()
                        .mapToInt(cell -> cell == Cell.TOTAL && !labelled ? HINT : MARKS.getOrDefault(cell, 0))
                        .max()
                        .orElse(0)
                + (row.followsBlankRow() ? STANDS_APART : 0);
        int words = positionsOf(WORDS, cells).size();
        List<Integer> gaps = positionsOf(GAPS, cells);
        // Two rows may well share a price and differ in a remark after it, but an export's names stand before its
        // amounts.
        boolean padded = cells.contains(Cell.BLANK) && cells.contains(Cell.DASHES) && words <= gaps.size();
        if ((words == 0 || padded)
                && !gaps.isEmpty()
                && (gaps.stream().anyMatch(position -> column(position).holdsNames())
                        || summed.stream().anyMatch(position -> sums.terms(position) > 1 || position > gaps.get(0)))) {
            weight += NAMELESS;
        }
        // A total has one label, and at most the two dates of its period.
        boolean ownDay = cells.contains(Cell.NEW_DATE)
                && columns.stream().filter(ColumnProfile::isDated).count() == 1;
        boolean identified = ownDay || cells.contains(Cell.NEW_KEY) || cells.contains(Cell.LIKE_NAME);
        return weight + (padded ? 0 : LIKE_DATA * Math.max(0, words - 1)) + (identified && !labelled ? IDENTIFIED : 0);
    }

    private List<BigDecimal> shares(int position) {
        BigDecimal total = sums.total(position);
        // A copy is in proportion to any other copy, which says nothing about the two columns.
        return sums.terms(position) == 1 || total.signum() == 0
                ? List.of(total.stripTrailingZeros())
                : columns.get(position).amounts().stream()
                        .map(amount ->
                                amount.divide(total, MathContext.DECIMAL32).stripTrailingZeros())
                        .toList();
    }

    private double weightOfSum(CsvRow row, int position, double marks) {
        boolean marked = marks > 0;
        BigDecimal amount = requireNonNull(sums.amount(row, position));
        ColumnProfile column = columns.get(position);
        if (amount.signum() == 0) {
            return 0;
        }
        List<BigDecimal> terms = column.terms();
        if (terms.size() <= 1 && sums.terms(position) <= column.amounts().size()) {
            return marked
                    ? Math.min(
                            MOST_FOR_A_COPY, bits(amount.unscaledValue().abs().doubleValue()))
                    : 0;
        }
        // Whole amounts may be rounded money, but in a row like any other they are counts, and a near miss is no sum.
        if ((!marked && column.stepWith(amount).isPresent())
                || (marks <= HINT && sums.isWhole(position) && !sums.isExactSum(row, position))) {
            return 0;
        }
        // Round amounts meet by chance more often, so the sum is measured in their common step, or in what it is off
        // by.
        int scale = terms.stream().mapToInt(BigDecimal::scale).reduce(amount.scale(), Math::max);
        BigInteger common = terms.stream()
                .map(term -> term.setScale(scale).unscaledValue())
                .reduce(amount.setScale(scale).unscaledValue(), BigInteger::gcd);
        double step = new BigDecimal(common, scale).doubleValue()
                + 8 * amount.subtract(sums.total(position)).abs().doubleValue();
        return Math.min(
                MOST_FOR_A_SUM,
                ANY_SUM + bits(amount.abs().doubleValue() / step) + EACH_FURTHER_TERM * bits(terms.size() - 1.0));
    }

    /** A ratio, an average and a count of distinct people are no sums, but a total's count is never less than a part of it. */
    private double weightOfOtherAmount(CsvRow row, int position, boolean marked) {
        BigDecimal amount = requireNonNull(sums.amount(row, position));
        List<BigDecimal> parts = columns.get(position).amounts();
        if (parts.stream().allMatch(part -> part.compareTo(amount) == 0) || sums.isMean(row, position)) {
            return 0;
        }
        if (parts.size() == 1) {
            return LIKE_DATA;
        }
        boolean less = parts.stream().anyMatch(part -> part.compareTo(amount) > 0);
        boolean least = parts.stream().allMatch(part -> part.compareTo(amount) > 0);
        if (least || (less && sums.isWhole(position))) {
            return LESS_THAN_A_PART;
        }
        // A ratio lies among its parts. Only a row that is marked as a total is trusted with anything larger.
        return marked || less ? 0 : amount.compareTo(sums.total(position)) > 0 ? MORE_THAN_ALL_PARTS : NO_SUM;
    }

    boolean mayBeRatio(CsvRow row, int position) {
        return !sums.isWhole(position) && weightOfOtherAmount(row, position, true) == 0;
    }

    private static double bits(double choices) {
        return Math.log(Math.max(1, choices)) / Math.log(2);
    }

    /** Returns whether both rows have gaps, and have them and their words in the same columns. */
    boolean isShapedLike(CsvRow row, CsvRow total) {
        List<Cell> cells = cellsOf(row);
        List<Cell> totalCells = cellsOf(total);
        List<Integer> gaps = positionsOf(GAPS, cells);
        return !gaps.isEmpty()
                && !cells.contains(Cell.LIKE_NAME)
                && gaps.equals(positionsOf(GAPS, totalCells))
                && positionsOf(WORDS, cells).equals(positionsOf(WORDS, totalCells));
    }

    /** Returns whether a row that stands beside a total is one of its kind, such as a subtotal or an average. */
    boolean accompanies(CsvRow row, CsvRow total) {
        List<Cell> cells = cellsOf(row);
        List<Cell> totalCells = cellsOf(total);
        List<Integer> labels = positionsOf(WORDS, totalCells);
        // The total of one day or device repeats the label of the whole.
        if (labels.size() == 1
                && row.text(labels.get(0)).equals(total.text(labels.get(0)))
                && !column(labels.get(0)).isFamiliar(row)) {
            return true;
        }
        if (!positionsOf(WORDS, cells).equals(labels) || cells.contains(Cell.LIKE_NAME)) {
            return false;
        }
        return isShapedLike(row, total)
                || TotalLabels.mayHaveLabel(row)
                || labels.stream().anyMatch(at -> firstWord(row.text(at)).equals(firstWord(total.text(at))))
                || (!labels.isEmpty()
                        && positionsOf(Set.of(Cell.AMOUNT), cells).stream()
                                .filter(position -> sums.isSum(total, position) && sums.terms(position) > 0)
                                .allMatch(position -> sums.isMean(row, position)));
    }

    private static String firstWord(String label) {
        return label.split("[\\h:：]", 2)[0];
    }
}
