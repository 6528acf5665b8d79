package dev.sqlwarehouse.ingest.csv;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.project.CsvOptions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the totals among a table's first and last rows. It keeps those rows, and of the others only their sums. */
final class TotalsSearch {
    /** No more rows than these are tried at each end, unless they are labelled as totals. */
    static final int MOST_ABOVE = 4;

    static final int MOST_BELOW = 16;

    private final List<String> names;
    private final CsvFile file;
    private final List<ColumnSums> sums;
    private final List<CsvRow> head = new ArrayList<>();
    private final RowWindow tail = new RowWindow(2 * CsvTotals.WINDOW);

    TotalsSearch(List<String> names, CsvFile file) {
        this.names = names;
        this.file = file;
        this.sums = separators(file.options()).stream()
                .map(separator -> new ColumnSums(names.size(), separator))
                .toList();
    }

    static List<Character> separators(CsvOptions options) {
        return options.decimalSeparator().map(List::of).orElse(List.of('.', ','));
    }

    /** A remark, which has no amount or other fields than the table, may stand outside a total. */
    private static boolean takesPart(CsvRow row, int width) {
        return row.size() >= width
                && row.extent() <= width
                && row.values().stream()
                        .anyMatch(text -> ColumnSums.amount(text, '.') != null || ColumnSums.amount(text, ',') != null);
    }

    void add(CsvRow row) {
        if (!takesPart(row, names.size())) {
            return;
        }
        sums.forEach(each -> each.add(row));
        tail.add(row, older -> {
            if (head.size() < MOST_ABOVE + MOST_BELOW) {
                head.add(older);
            }
        });
    }

    List<CsvTotals.Total> totals() {
        List<CsvRow> rows = Stream.concat(head.stream(), tail.rows().stream()).toList();
        return sums.stream()
                .map(all -> totals(rows, all))
                .max(Comparator.comparingInt(List::size))
                .orElseThrow();
    }

    /** The rows that are taken for totals at each end, and the data between them. */
    private record Split(List<CsvRow> rows, int above, int below) {
        List<CsvRow> body() {
            return rows.subList(above, rows.size() - below);
        }

        List<CsvRow> ends() {
            return Stream.concat(rows.stream().limit(above), rows.stream().skip((long) rows.size() - below))
                    .toList();
        }
    }

    private List<CsvTotals.Total> totals(List<CsvRow> rows, ColumnSums all) {
        int below = run(rows.size(), index -> TotalLabels.hasLabel(rows.get(rows.size() - 1 - index)));
        var labelled = new Split(rows, run(rows.size() - below, index -> TotalLabels.hasLabel(rows.get(index))), below);
        var amounts = new EndAmounts(rows, Math.max(MOST_ABOVE, labelled.above()), Math.max(MOST_BELOW, below), all);
        // The fewest rows come first, so that a data row which happens to be the sum of those before it stays.
        Optional<Split> summed = counts(MOST_ABOVE, labelled.above())
                .flatMap(top -> counts(MOST_BELOW, below).map(bottom -> new Split(rows, top, bottom)))
                .filter(split ->
                        split.above() + split.below() < rows.size() && amounts.mayAddUp(split.above(), split.below()))
                .sorted(Comparator.comparingInt(split -> split.above() + split.below()))
                .filter(split -> addsUp(split, all))
                .findFirst();
        if (summed.isEmpty() && below > 0) {
            refuseSubtotals(labelled, all);
        }
        Map<Integer, CsvTotals.Total> found = new TreeMap<>();
        summed.ifPresent(split -> split.ends()
                .forEach(row -> found.put(
                        row.line(),
                        new CsvTotals.Total(row, row.values().stream().anyMatch(TotalLabels::mentionsTotal)))));
        if (labelled.above() + below > 0) {
            TotalEvidence evidence = evidence(labelled, all.without(labelled.ends()));
            IntPredicate isTotal =
                    index -> found.containsKey(rows.get(index).line()) || evidence.callsItselfTotal(rows.get(index));
            // Where other rows add up with a labelled one among the data, it is data.
            var declared = new Split(
                    rows, run(labelled.above(), isTotal), run(below, index -> isTotal.test(rows.size() - 1 - index)));
            declared.ends().stream()
                    .filter(row -> summed.isEmpty() || evidence.hasLabelInTypedColumn(row) || hasDashes(row))
                    .forEach(row -> found.putIfAbsent(
                            row.line(), new CsvTotals.Total(row, evidence.hasLabelInTypedColumn(row))));
        }
        return List.copyOf(found.values());
    }

    /** Where each group of rows has a subtotal, the other rows add up to twice the last. */
    private void refuseSubtotals(Split labelled, ColumnSums all) {
        CsvRow last = labelled.rows().get(labelled.rows().size() - 1);
        ColumnSums others = all.without(List.of(last));
        boolean doubled = IntStream.range(0, all.width())
                .anyMatch(column -> others.terms(column) > 0
                        && others.total(column)
                                        .compareTo(requireNonNullElse(all.amount(last, column), BigDecimal.ZERO)
                                                .multiply(BigDecimal.valueOf(2)))
                                == 0);
        Optional<CsvRow> subtotal = labelled.body().stream()
                .filter(row -> row.values().stream().anyMatch(TotalLabels::mentionsTotal))
                .findFirst();
        if (doubled && subtotal.isPresent()) {
            throw file.refusal(
                    subtotal.get().line(),
                    "the row is one of several subtotals among the data, which cannot be left out",
                    "export the report without them; or set skip_footer: false to read them as data");
        }
    }

    private static boolean hasDashes(CsvRow row) {
        return row.values().stream().anyMatch(text -> text.matches("-+"));
    }

    private static int run(int most, IntPredicate holds) {
        return (int) IntStream.range(0, most).takeWhile(holds).count();
    }

    private static Stream<Integer> counts(int most, int labelled) {
        return IntStream.concat(IntStream.rangeClosed(0, most), IntStream.of(labelled))
                .distinct()
                .boxed();
    }

    /** Returns whether a row at the ends is the total of the body, and the others there are of its kind. */
    private boolean addsUp(Split split, ColumnSums all) {
        List<CsvRow> ends = split.ends();
        ColumnSums body = all.without(ends);
        List<CsvRow> candidates = ends.stream()
                .filter(row -> IntStream.range(0, body.width())
                        .anyMatch(column -> body.terms(column) > 0 && body.isSum(row, column)))
                .toList();
        if (candidates.isEmpty()) {
            return false;
        }
        TotalEvidence evidence = evidence(split, body);
        List<CsvRow> totals = candidates.stream().filter(evidence::addsUp).toList();
        return !totals.isEmpty()
                && ends.stream()
                        .allMatch(row -> totals.contains(row)
                                || evidence.callsItselfTotal(row)
                                || totals.stream().anyMatch(total -> evidence.accompanies(row, total)));
    }

    private TotalEvidence evidence(Split split, ColumnSums body) {
        return new TotalEvidence(names, split.body(), body, file.options().nullValues());
    }
}
