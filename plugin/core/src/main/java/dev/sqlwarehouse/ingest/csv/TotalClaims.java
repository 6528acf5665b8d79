package dev.sqlwarehouse.ingest.csv;

import static dev.sqlwarehouse.ingest.csv.TotalEvidence.GAPS;
import static dev.sqlwarehouse.ingest.csv.TotalEvidence.WORDS;
import static dev.sqlwarehouse.ingest.csv.TotalEvidence.positionsOf;
import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.ingest.csv.ColumnProfile.Cell;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Judges the rows at a table's ends that are labelled as totals without holding the sums. An account's total also counts rows that
 * the file lacks, but Total is also a firm, and Suma a name.
 */
final class TotalClaims {
    private static final BigDecimal LEAST_TELLING_SUM = BigDecimal.valueOf(100);

    enum Verdict {
        TOTAL,
        DOUBTFUL,
        DATA
    }

    /** Holds the rows that have one label, such as the totals of each day. */
    private static final class Namesakes {
        private final ColumnSums sums;
        private int rows;

        Namesakes(ColumnSums sums) {
            this.sums = sums;
        }
    }

    private final TotalEvidence evidence;
    private final ColumnSums sums;
    private final boolean hasData;
    private final Map<String, Namesakes> byLabel = new HashMap<>();
    private final long scoped;

    /** The evidence and the sums are those of the rows between the {@code ends}. */
    TotalClaims(TotalEvidence evidence, ColumnSums sums, List<CsvRow> ends, boolean hasData) {
        this.evidence = evidence;
        this.sums = sums;
        this.hasData = hasData;
        for (CsvRow row : ends) {
            Namesakes namesakes = byLabel.computeIfAbsent(labelOf(row), label -> new Namesakes(sums.fresh()));
            namesakes.sums.add(row);
            namesakes.rows++;
        }
        this.scoped = ends.stream()
                .map(TotalClaims::labelOf)
                .filter(TotalLabels::isScoped)
                .count();
    }

    private static String labelOf(CsvRow row) {
        return row.values().stream()
                .filter(TotalLabels::isLabel)
                .findFirst()
                .or(() -> row.values().stream().filter(TotalLabels::mayBeLabel).findFirst())
                .orElse("");
    }

    Verdict of(CsvRow row) {
        String label = labelOf(row);
        if (label.isEmpty()) {
            return Verdict.DATA;
        }
        List<Cell> cells = evidence.cellsOf(row);
        if (!cells.contains(Cell.TOTAL)) {
            return Verdict.DATA;
        }
        if (!hasData) {
            return TotalLabels.isLabel(label) && totalsNothing(row, cells) ? Verdict.TOTAL : Verdict.DATA;
        }
        if (hasLabelInTypedColumn(row)) {
            return Verdict.TOTAL;
        }
        if (positionsOf(Set.of(Cell.NEW_KEY), cells).stream()
                .anyMatch(at -> !evidence.column(at).isFamiliar(row))) {
            return Verdict.DATA;
        }
        List<Integer> measures = positionsOf(Set.of(Cell.AMOUNT), cells);
        boolean gap = !positionsOf(GAPS, cells).isEmpty();
        boolean fits = !measures.isEmpty() && measures.stream().allMatch(at -> couldBeTotal(row, at));
        if (addsUpWithNamesakes(label, measures) || (TotalLabels.isScoped(label) && (gap || fits || scoped > 1))) {
            return Verdict.TOTAL;
        }
        if (positionsOf(WORDS, cells).size() > 1 && !cells.contains(Cell.DASHES)) {
            return Verdict.DATA;
        }
        long covering = measures.stream().filter(at -> coversAll(row, at)).count();
        boolean largest = measures.stream().anyMatch(at -> coversEach(row, at));
        if (TotalLabels.isTwoFaced(label)) {
            return (gap && largest) || (fits && covering > 0) ? Verdict.DOUBTFUL : Verdict.DATA;
        }
        if (TotalLabels.isLabel(label)) {
            return fits || (gap && covering > 0) ? Verdict.TOTAL : gap && largest ? Verdict.DOUBTFUL : Verdict.DATA;
        }
        // A product named "Colgate Total" may lack a remark, so an empty cell does not make it a total.
        if (cells.contains(Cell.DASHES) && fits && covering > 1) {
            return Verdict.TOTAL;
        }
        return (gap && covering > 0) || (fits && covering > 1 && sums.terms(measures.get(0)) > 1)
                ? Verdict.DOUBTFUL
                : Verdict.DATA;
    }

    /** A report of reach alone has no sums, and its total has no label: only a missing name, and more people than any one row. */
    boolean mayBeTotalReach(CsvRow row, int reach) {
        List<Cell> cells = evidence.cellsOf(row);
        return cells.get(reach) == Cell.AMOUNT
                && positionsOf(WORDS, cells).isEmpty()
                && positionsOf(GAPS, cells).stream()
                        .anyMatch(at -> evidence.column(at).holdsNames())
                && coversEach(row, reach)
                && !coversAll(row, reach);
    }

    private boolean totalsNothing(CsvRow row, List<Cell> cells) {
        return !cells.contains(Cell.NEW_DATE)
                && (row.values().stream().anyMatch(text -> text.matches("-+"))
                        || IntStream.range(0, cells.size())
                                .mapToObj(position -> sums.amount(row, position))
                                .allMatch(amount -> amount == null || amount.signum() == 0));
    }

    boolean hasLabelInTypedColumn(CsvRow row) {
        return IntStream.range(0, sums.width())
                .anyMatch(position -> evidence.column(position).isTyped() && TotalLabels.isLabel(row.text(position)));
    }

    private boolean addsUpWithNamesakes(String label, List<Integer> measures) {
        Namesakes namesakes = byLabel.get(label);
        if (namesakes == null || namesakes.rows < 2) {
            return false;
        }
        List<BigDecimal> equal = measures.stream()
                .filter(at -> sums.total(at).signum() != 0 && sums.total(at).compareTo(namesakes.sums.total(at)) == 0)
                .map(sums::total)
                .toList();
        return equal.size() > 1
                || equal.stream().anyMatch(sum -> new BigDecimal(sum.unscaledValue()).compareTo(LEAST_TELLING_SUM) > 0);
    }

    private boolean couldBeTotal(CsvRow row, int position) {
        return amount(row, position).compareTo(sums.total(position)) >= 0
                || evidence.mayBeRatio(row, position)
                || (coversEach(row, position)
                        && (!sums.isWhole(position) || evidence.column(position).countsHeads()));
    }

    private boolean coversAll(CsvRow row, int position) {
        return amount(row, position).signum() != 0 && amount(row, position).compareTo(sums.total(position)) >= 0;
    }

    private boolean coversEach(CsvRow row, int position) {
        BigDecimal amount = amount(row, position);
        return evidence.column(position).amounts().stream().allMatch(part -> amount.compareTo(part) > 0);
    }

    private BigDecimal amount(CsvRow row, int position) {
        return requireNonNull(sums.amount(row, position));
    }
}
