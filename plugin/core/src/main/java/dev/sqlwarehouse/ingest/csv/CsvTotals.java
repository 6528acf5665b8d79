package dev.sqlwarehouse.ingest.csv;

import dev.sqlwarehouse.ingest.values.Cells;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Sorts a table's rows into data and the totals at its top or bottom, as they are read. Adding up a large file takes a pass of its
 * own, so that is done only where a row at one end is as large as many others together, or is labelled as a total.
 */
public final class CsvTotals {
    /** Rows are delivered this many rows late, because only the end of the file shows which are the last. */
    static final int WINDOW = 1_000;

    public static final String FIX = "set skip_footer: true to leave totals out, or false to read them as data";

    private static final int FEWEST_TO_COMPARE = 8;

    /** Represents a row that totals the others. It is {@code certain} if its label says so, and its sums or its place bear that out. */
    public record Total(CsvRow row, boolean certain) {
        public String cause() {
            return "the row (" + Cells.show(row.values().get(0)) + ") totals the other rows";
        }
    }

    private final CsvFile file;
    private final CsvLayout layout;
    private final List<String> names;
    private final Consumer<CsvRow> data;
    private final Consumer<Total> totals;
    private final RowWindow window = new RowWindow(WINDOW);
    private final Map<Integer, Total> found = new HashMap<>();
    private boolean searched;
    private boolean overflowed;

    public CsvTotals(CsvFile file, CsvLayout layout, Consumer<CsvRow> data, Consumer<Total> totals) {
        this.file = file;
        this.layout = layout;
        this.names = layout.names()
                .subList(
                        0,
                        layout.hasHeader()
                                ? layout.header().extent()
                                : layout.header().size());
        this.data = data;
        this.totals = totals;
    }

    /** Returns whether a file that ends in these rows has totals. It reads no more of most files than their first rows. */
    public static boolean areIn(CsvFile file, CsvLayout layout, List<CsvRow> lastRows) {
        List<Total> atTop = new ArrayList<>();
        var totals = new CsvTotals(file, layout, row -> {}, atTop::add);
        try (CsvRows rows = layout.openData(file)) {
            for (CsvRow row = rows.next(); row != null && !totals.overflowed && totals.applies(); row = rows.next()) {
                totals.add(row);
            }
        }
        if (totals.overflowed) {
            totals.window.clear();
            lastRows.forEach(row -> totals.window.add(row, older -> {}));
        }
        totals.searchAtEnd();
        return !atTop.isEmpty() || !totals.found.isEmpty();
    }

    private boolean applies() {
        return file.options().skipFooter().orElse(true) && names.size() > 1;
    }

    public void add(CsvRow row) {
        if (!applies()) {
            data.accept(row);
            return;
        }
        window.add(row, this::leave);
    }

    private void leave(CsvRow row) {
        if (!overflowed) {
            overflowed = true;
            searchIf(mayHaveTotals(true, false));
        }
        handOn(row);
    }

    /** Delivers the rows that are left. */
    public void end() {
        searchAtEnd();
        window.rows().forEach(this::handOn);
        found.keySet().stream().min(Comparator.naturalOrder()).ifPresent(line -> {
            throw file.refusal(
                    line,
                    "the totals from this line on are too many to be left out",
                    "export the report without totals; or set skip_footer: false to read them as data");
        });
    }

    private void searchAtEnd() {
        searchIf(applies() && mayHaveTotals(!overflowed, true));
    }

    private void handOn(CsvRow row) {
        Total total = found.isEmpty() ? null : found.remove(row.line());
        if (total == null) {
            data.accept(row);
        } else {
            totals.accept(total);
        }
    }

    private void searchIf(boolean suspected) {
        if (!suspected || searched) {
            return;
        }
        searched = true;
        var search = new TotalsSearch(names, file);
        if (overflowed) {
            try (CsvRows rows = layout.openData(file)) {
                for (CsvRow row = rows.next(); row != null; row = rows.next()) {
                    search.add(row);
                }
            }
        } else {
            window.rows().forEach(search::add);
        }
        search.totals().forEach(total -> found.put(total.row().line(), total));
    }

    private boolean mayHaveTotals(boolean atTop, boolean atBottom) {
        List<CsvRow> rows = window.rows();
        int innerEnd = rows.size() - TotalsSearch.MOST_AT_AN_END;
        if (innerEnd < TotalsSearch.MOST_AT_AN_END + FEWEST_TO_COMPARE) {
            return true;
        }
        List<CsvRow> outer = new ArrayList<>(atTop ? rows.subList(0, TotalsSearch.MOST_AT_AN_END) : List.of());
        outer.addAll(atBottom ? rows.subList(innerEnd, rows.size()) : List.of());
        List<CsvRow> inner = rows.subList(TotalsSearch.MOST_AT_AN_END, innerEnd);
        return outer.stream().anyMatch(row -> TotalLabels.hintsAtTotal(row) || TotalLabels.hasLabel(row))
                || TotalsSearch.separators(file.options()).stream()
                        .anyMatch(separator -> IntStream.range(0, names.size())
                                .anyMatch(column -> outweighs(outer, inner, column, separator)));
    }

    /** Half of the inner rows' sum is enough, since amounts of the other sign may lie elsewhere in the file. */
    private static boolean outweighs(List<CsvRow> outer, List<CsvRow> inner, int column, char separator) {
        double largest = outer.stream()
                .mapToDouble(row -> Math.abs(amount(row, column, separator)))
                .max()
                .orElse(0);
        double sum = 0;
        for (int index = 0; index < inner.size() && Math.abs(sum) < 8 * largest; index++) {
            sum += amount(inner.get(index), column, separator);
        }
        return largest > 0 && 2 * largest >= Math.abs(sum);
    }

    private static double amount(CsvRow row, int column, char separator) {
        BigDecimal amount = ColumnSums.amount(row.text(column), separator);
        return amount == null ? 0 : amount.doubleValue();
    }
}
