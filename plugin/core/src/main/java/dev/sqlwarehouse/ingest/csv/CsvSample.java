package dev.sqlwarehouse.ingest.csv;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.values.Cells;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Holds the first rows of a file as one delimiter splits them, and what they say about where the header is. */
final class CsvSample {
    private static final int MOST_ROWS = 200;
    /** More rows than this with a single value may as well be data under a header that lacks a name. */
    private static final int MOST_PLAIN_TITLE_ROWS = 3;

    private final char delimiter;
    private final List<CsvRow> rows;
    private final Optional<WarehouseException> failure;
    private final int width;
    private final List<Integer> usedPositions;

    private CsvSample(char delimiter, List<CsvRow> rows, Optional<WarehouseException> failure) {
        this.delimiter = delimiter;
        this.rows = rows;
        this.failure = failure;
        this.width = commonestWidth(rows);
        this.usedPositions = IntStream.range(0, width)
                .filter(position -> rows.stream()
                        .anyMatch(row ->
                                row.size() == width && !row.text(position).isEmpty()))
                .boxed()
                .toList();
    }

    /** A failure ends the sample and is kept, since it may only mean that the delimiter is the wrong one. */
    static CsvSample read(CsvFile file, char delimiter, int linesToSkip) {
        List<CsvRow> rows = new ArrayList<>();
        try (var source = new CsvRows(file, delimiter, false)) {
            source.skipLines(linesToSkip);
            long characters = 0;
            for (CsvRow row = source.next(); row != null; row = source.next()) {
                if (row.extent() > 0) {
                    rows.add(row);
                }
                characters += row.values().stream().mapToLong(String::length).sum() + row.size();
                if (rows.size() == MOST_ROWS || characters > CsvRows.MOST_FIELD_CHARACTERS / 4) {
                    break;
                }
            }
            return new CsvSample(delimiter, rows, Optional.empty());
        } catch (WarehouseException failure) {
            return new CsvSample(delimiter, rows, Optional.of(failure));
        }
    }

    private static int commonestWidth(List<CsvRow> rows) {
        Map<Integer, Integer> rowsByWidth = new HashMap<>();
        rows.stream().filter(row -> row.size() > 1).forEach(row -> rowsByWidth.merge(row.size(), 1, Integer::sum));
        return rowsByWidth.entrySet().stream()
                .max(Map.Entry.<Integer, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(1);
    }

    char delimiter() {
        return delimiter;
    }

    List<CsvRow> rows() {
        return rows;
    }

    Optional<WarehouseException> failure() {
        return failure;
    }

    int width() {
        return width;
    }

    long rowsThatFit() {
        return rows.stream().filter(this::fits).count();
    }

    /** Returns false where the delimiter only turns up inside some values of a one-column file. */
    boolean isTable() {
        if (width == 1) {
            return false;
        }
        List<CsvRow> fromFirstSplit =
                rows.stream().dropWhile(row -> row.size() == 1).toList();
        return fromFirstSplit.size() == rows.size()
                || isClearlyHeader(firstBelowTitles())
                || (fromFirstSplit.size() > 1 && fromFirstSplit.stream().allMatch(row -> row.size() > 1));
    }

    /** Returns the index of the first row that spans the table, or 0 if there is none. */
    int firstBelowTitles() {
        return IntStream.range(0, rows.size())
                .filter(index -> !mayBeTitle(index))
                .findFirst()
                .orElse(0);
    }

    private boolean mayBeTitle(int index) {
        CsvRow row = rows.get(index);
        List<String> values = row.values();
        if (!fits(row) || values.size() * 2 <= usedPositions.size()) {
            return true;
        }
        boolean standsApart = index + 1 < rows.size() && rows.get(index + 1).followsBlankRow();
        boolean remark = values.get(0).startsWith("# ");
        boolean groupNames = !row.text(0).isEmpty() && values.size() < usedPositions.size();
        boolean endsEarly = row.extent() < tableExtent();
        return (endsEarly && (standsApart || values.stream().anyMatch(Cells::looksTyped)))
                || ((remark || groupNames) && index + 1 < rows.size() && namesTypedValues(index + 1));
    }

    private boolean fits(CsvRow row) {
        return row.size() >= tableExtent() && row.extent() <= width;
    }

    private int tableExtent() {
        return usedPositions.isEmpty() ? 1 : usedPositions.get(usedPositions.size() - 1) + 1;
    }

    /** Returns whether the rows above this one are titles beyond reasonable doubt. */
    boolean isClearlyHeader(int index) {
        if (index == 0) {
            return false;
        }
        CsvRow row = rows.get(index);
        CsvRow above = rows.get(index - 1);
        if (namesTypedValues(index)) {
            return true;
        }
        if (row.followsBlankRow() && rows.get(0).extent() == 1) {
            return !Cells.looksTyped(row.text(0));
        }
        boolean paddedTitle = index <= MOST_PLAIN_TITLE_ROWS
                && rows.stream().limit(index).allMatch(title -> title.size() == width && title.extent() == 1);
        return isAllNames(row)
                && (paddedTitle
                        || above.text(0).startsWith("#")
                        || above.text(0).startsWith("```"));
    }

    /** Returns whether this row is plainly data, so that the sparse row above it is a header that lacks some names. */
    boolean isClearlyData(int index) {
        CsvRow row = rows.get(index);
        return Cells.looksTyped(row.text(0)) || (!isAllNames(row) && rows.get(0).extent() > 1);
    }

    private boolean namesTypedValues(int index) {
        List<CsvRow> below = rows.stream().skip(index + 1L).filter(this::fits).toList();
        return isAllNames(rows.get(index))
                && usedPositions.stream()
                        .filter(position -> !rows.get(index).text(position).isEmpty())
                        .anyMatch(position -> isMostlyTyped(below, position));
    }

    private static boolean isMostlyTyped(List<CsvRow> rows, int position) {
        long typed = rows.stream()
                .filter(row -> Cells.looksTyped(row.text(position)))
                .count();
        return typed * 2 > rows.size();
    }

    private static boolean isAllNames(CsvRow row) {
        return row.values().stream().noneMatch(Cells::looksTyped);
    }
}
