package dev.sqlwarehouse.ingest.csv;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.csv.TotalClaims.Verdict;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.project.CsvOptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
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
    static final int MOST_AT_AN_END = 16;

    /** A longer block of totals has a gap or a label somewhere, and trying all others would cost more than loading a small file. */
    private static final int MOST_PLAIN = 3;

    private final List<String> names;
    private final CsvFile file;
    private final List<ColumnSums> sums;
    private final Map<ColumnSums, Subtotals> subtotals = new LinkedHashMap<>();
    private final List<CsvRow> head = new ArrayList<>();
    private final RowWindow tail = new RowWindow(2 * CsvTotals.WINDOW);

    TotalsSearch(List<String> names, CsvFile file) {
        this.names = names;
        this.file = file;
        this.sums = separators(file.options()).stream()
                .map(separator -> new ColumnSums(names.size(), separator))
                .toList();
        sums.forEach(each -> subtotals.put(each, new Subtotals(each)));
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
        if (TotalLabels.hintsAtTotal(row)) {
            subtotals.values().forEach(each -> each.mark(row));
        }
        tail.add(row, older -> {
            if (head.size() < 2 * MOST_AT_AN_END) {
                head.add(older);
            }
        });
    }

    List<CsvTotals.Total> totals() {
        List<CsvRow> rows = Stream.concat(head.stream(), tail.rows().stream()).toList();
        long mostCells = sums.stream().mapToLong(ColumnSums::cells).max().orElseThrow();
        List<ColumnSums> readings =
                sums.stream().filter(all -> all.cells() == mostCells).toList();
        // Whole numbers read the same with either separator, so one search is enough.
        boolean alike = readings.stream().allMatch(all -> all.isLike(readings.get(0)));
        Finding finding = readings.stream()
                .limit(alike ? 1 : readings.size())
                .map(all -> totals(rows, all))
                .max(Comparator.comparingInt(each -> each.totals().size()))
                .orElseThrow();
        if (finding.refusal().isPresent()) {
            throw finding.refusal().get();
        }
        return finding.totals();
    }

    /** Says what the file holds if it is read with one decimal separator. */
    private record Finding(List<CsvTotals.Total> totals, Optional<WarehouseException> refusal) {}

    /** Holds the rows that are taken for totals at each end, and the data between them. */
    private record Split(List<CsvRow> rows, int above, int below) {
        List<CsvRow> body() {
            return rows.subList(above, rows.size() - below);
        }

        List<CsvRow> ends() {
            return Stream.concat(rows.stream().limit(above), rows.stream().skip((long) rows.size() - below))
                    .toList();
        }
    }

    private Finding totals(List<CsvRow> rows, ColumnSums all) {
        int below = run(rows.size(), index -> TotalLabels.mayHaveLabel(rows.get(rows.size() - 1 - index)));
        var labelled =
                new Split(rows, run(rows.size() - below, index -> TotalLabels.mayHaveLabel(rows.get(index))), below);
        var amounts =
                new EndAmounts(rows, Math.max(MOST_AT_AN_END, labelled.above()), Math.max(MOST_AT_AN_END, below), all);
        // The fewest rows come first, so that a data row which happens to be the sum of those before it stays.
        int plainAbove = run(Math.min(rows.size(), MOST_AT_AN_END), index -> isPlain(rows.get(index)));
        int plainBelow =
                run(Math.min(rows.size(), MOST_AT_AN_END), index -> isPlain(rows.get(rows.size() - 1 - index)));
        List<Split> splits = new ArrayList<>();
        for (int top : counts(labelled.above(), rows.size())) {
            for (int bottom : counts(below, rows.size() - top)) {
                boolean plausible = top + bottom <= MOST_PLAIN || top > plainAbove || bottom > plainBelow;
                if (plausible && amounts.mayAddUp(top, bottom)) {
                    splits.add(new Split(rows, top, bottom));
                }
            }
        }
        splits.sort(Comparator.comparingInt(split -> split.above() + split.below()));
        Optional<Split> summed = Optional.empty();
        Optional<CsvRow> suspect = Optional.empty();
        for (Split split : splits) {
            Map<Verdict, CsvRow> totals = totalsAtEnds(split, all);
            if (totals.containsKey(Verdict.TOTAL)) {
                summed = Optional.of(withEmptyTotals(split, all));
                break;
            }
            suspect = suspect.or(() -> Optional.ofNullable(totals.get(Verdict.DOUBTFUL)));
        }
        Map<Integer, CsvTotals.Total> found = new TreeMap<>();
        summed.ifPresent(split -> split.ends()
                .forEach(row -> found.put(
                        row.line(),
                        new CsvTotals.Total(row, row.values().stream().anyMatch(TotalLabels::mentionsTotal)))));
        Optional<CsvRow> doubtful = labelled.above() + below == 0 ? Optional.empty() : addClaimed(labelled, all, found);
        boolean noTotal = found.isEmpty();
        Optional<WarehouseException> refusal = requireNonNull(subtotals.get(all)).end().stream()
                .filter(row -> !found.containsKey(row.line()))
                .findFirst()
                .map(row -> file.refusal(
                        row.line(),
                        "the row is one of the subtotals among the data, which cannot be left out",
                        "export the report without them; or set skip_footer: false to read them as data"))
                .or(() -> doubtful.or(() -> noTotal ? totalReach(rows, all) : Optional.empty())
                        .map(row -> doubt(row, "it reads like a total, but does not hold the other rows' sums")));
        if (refusal.isEmpty() && noTotal) {
            refusal = suspect.map(row -> doubt(row, "it holds the other rows' sums, but otherwise reads like data"));
        }
        return new Finding(List.copyOf(found.values()), refusal);
    }

    private WarehouseException doubt(CsvRow row, String why) {
        return file.refusal(
                row.line(),
                "the row (" + Cells.show(row.values().get(0)) + ") may be a total or data: " + why,
                "delete it if it is a total; or set skip_footer: false to read it as data");
    }

    private Optional<CsvRow> totalReach(List<CsvRow> rows, ColumnSums all) {
        int reach = run(names.size(), column -> !names.get(column).equalsIgnoreCase("reach"));
        if (reach == names.size() || rows.size() < 3) {
            return Optional.empty();
        }
        var top = new Split(rows, 1, 0);
        ColumnSums body = all.without(top.ends());
        var claims = new TotalClaims(evidence(top, body), body, List.of(), true);
        return Optional.of(rows.get(0)).filter(row -> claims.mayBeTotalReach(row, reach));
    }

    /** A total of nothing changes no sum, so only a label that starts like its neighbour's tells it from data. */
    private static Split withEmptyTotals(Split split, ColumnSums all) {
        List<CsvRow> rows = split.rows();
        int spare = split.body().size() - 1;
        int last = rows.size() - 1 - split.below();
        int above = split.above() == 0
                ? 0
                : run(spare, index -> isEmptyTotal(rows.get(split.above() + index), rows.get(split.above() - 1), all));
        int below = split.below() == 0
                ? 0
                : run(spare - above, index -> isEmptyTotal(rows.get(last - index), rows.get(last + 1), all));
        return new Split(rows, split.above() + above, split.below() + below);
    }

    private static boolean isEmptyTotal(CsvRow row, CsvRow total, ColumnSums all) {
        return IntStream.range(0, all.width())
                        .mapToObj(column -> all.amount(row, column))
                        .allMatch(amount -> amount == null || amount.signum() == 0)
                && IntStream.range(0, all.width()).anyMatch(column -> {
                    int colon = total.text(column).indexOf(": ");
                    return colon > 0
                            && !row.text(column).equals(total.text(column))
                            && row.text(column).startsWith(total.text(column).substring(0, colon + 1));
                });
    }

    /** Adds the rows that are totals by their labels, and returns the first of which that cannot be told. */
    private Optional<CsvRow> addClaimed(Split labelled, ColumnSums all, Map<Integer, CsvTotals.Total> found) {
        List<CsvRow> rows = labelled.rows();
        boolean summed = !found.isEmpty();
        ColumnSums body = all.without(labelled.ends());
        TotalEvidence evidence = evidence(labelled, body);
        var claims = new TotalClaims(
                evidence, body, labelled.ends(), !labelled.body().isEmpty());
        Map<CsvRow, Verdict> verdicts = new LinkedHashMap<>();
        labelled.ends().forEach(row -> verdicts.put(row, claims.of(row)));
        Optional<CsvRow> model = verdicts.keySet().stream()
                .filter(row -> verdicts.get(row) == Verdict.TOTAL && !summed)
                .findFirst();
        IntPredicate isTotal = index -> found.containsKey(rows.get(index).line())
                || verdicts.get(rows.get(index)) == Verdict.TOTAL
                || model.filter(total -> evidence.isShapedLike(rows.get(index), total))
                        .isPresent();
        var claimed = new Split(
                rows,
                run(labelled.above(), isTotal),
                run(labelled.below(), index -> isTotal.test(rows.size() - 1 - index)));
        // Where other rows add up with a labelled one among the data, it is data.
        claimed.ends().stream()
                .filter(row -> !summed || claims.hasLabelInTypedColumn(row) || hasDashes(row))
                .forEach(row ->
                        found.putIfAbsent(row.line(), new CsvTotals.Total(row, claims.hasLabelInTypedColumn(row))));
        List<CsvRow> left = verdicts.keySet().stream()
                .filter(row -> !summed && !found.containsKey(row.line()))
                .toList();
        // One name may end in "Total" by chance, but hardly several that stand beside a total.
        return left.stream()
                .filter(row -> verdicts.get(row) != Verdict.DATA
                        || (model.isPresent() && left.size() > 1 && !TotalLabels.hasLabel(row)))
                .findFirst();
    }

    private static boolean isPlain(CsvRow row) {
        return !row.followsBlankRow()
                && !TotalLabels.hintsAtTotal(row)
                && IntStream.range(0, row.size())
                        .mapToObj(row::text)
                        .allMatch(text -> !text.contains(": ") && text.chars().anyMatch(Character::isLetterOrDigit));
    }

    private static boolean hasDashes(CsvRow row) {
        return row.values().stream().anyMatch(text -> text.matches("-+"));
    }

    private static int run(int most, IntPredicate holds) {
        return (int) IntStream.range(0, most).takeWhile(holds).count();
    }

    /** Returns how many rows to try as the totals at one end. One of the {@code available} must stay as data. */
    private static int[] counts(int labelled, int available) {
        int most = Math.min(MOST_AT_AN_END, available - 1);
        return IntStream.concat(
                        IntStream.rangeClosed(0, most),
                        labelled > most && labelled < available ? IntStream.of(labelled) : IntStream.empty())
                .toArray();
    }

    /** Returns the first row of each verdict that may total the body, or nothing unless the others at the ends are of its kind. */
    private Map<Verdict, CsvRow> totalsAtEnds(Split split, ColumnSums all) {
        List<CsvRow> ends = split.ends();
        ColumnSums body = all.without(ends);
        List<CsvRow> candidates = ends.stream()
                .filter(row -> IntStream.range(0, body.width())
                        .anyMatch(column -> body.terms(column) > 0 && body.isSum(row, column)))
                .toList();
        if (candidates.isEmpty()) {
            return Map.of();
        }
        TotalEvidence evidence = evidence(split, body);
        List<CsvRow> totals = new ArrayList<>();
        Map<Verdict, CsvRow> first = new EnumMap<>(Verdict.class);
        for (CsvRow row : candidates) {
            Verdict verdict = evidence.verdictOn(row, ends.size() - 1);
            if (verdict != Verdict.DATA) {
                totals.add(row);
                first.putIfAbsent(verdict, row);
            }
        }
        if (totals.isEmpty()) {
            return Map.of();
        }
        var claims = new TotalClaims(evidence, body, ends, true);
        boolean alike = ends.stream()
                .allMatch(row -> totals.contains(row)
                        || claims.of(row) == Verdict.TOTAL
                        || totals.stream().anyMatch(total -> evidence.accompanies(row, total)));
        return alike ? first : Map.of();
    }

    private TotalEvidence evidence(Split split, ColumnSums body) {
        return new TotalEvidence(names, split.body(), body, file.options().nullValues());
    }
}
