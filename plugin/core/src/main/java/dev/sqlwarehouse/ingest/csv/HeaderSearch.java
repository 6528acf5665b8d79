package dev.sqlwarehouse.ingest.csv;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.values.Cells;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a header by the names that its reader expects, below any number of lines that describe the export. */
final class HeaderSearch {
    private static final int MOST_ROWS = 2_000;

    /** Represents a row that has some of the names. It is {@code sure} if it has all of them, or a number or a date stands below one. */
    record Candidate(char delimiter, CsvRow row, CsvRow firstRow, int names, boolean sure) {}

    // A detail such as "Campaign,Equals:Boots" has one of the names too, but fewer fields.
    private static final Comparator<Candidate> FIT = Comparator.comparingInt(Candidate::names)
            .thenComparingInt(candidate -> candidate.row().extent())
            .thenComparingInt(candidate -> -candidate.row().line());

    private final CsvFile file;
    private final int linesToSkip;
    private final Set<String> expected = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    HeaderSearch(CsvFile file, int linesToSkip, Collection<String> expected) {
        this.file = file;
        this.linesToSkip = linesToSkip;
        this.expected.addAll(expected);
    }

    Optional<Candidate> among(List<Character> delimiters) {
        List<Candidate> found = new ArrayList<>();
        for (int index = 0;
                index < delimiters.size()
                        && !expected.isEmpty()
                        && found.stream().noneMatch(Candidate::sure);
                index++) {
            search(delimiters.get(index)).ifPresent(found::add);
        }
        // A single column says nothing about the delimiter.
        return found.stream().max(FIT).filter(best -> best.row().size() > 1);
    }

    private Optional<Candidate> search(char delimiter) {
        Optional<Candidate> best = Optional.empty();
        try (var rows = new CsvRows(file, delimiter, false)) {
            rows.skipLines(linesToSkip);
            CsvRow first = rows.next();
            CsvRow row = first;
            for (int seen = 0; first != null && row != null && seen < MOST_ROWS; seen++) {
                List<Integer> named = positionsOfNames(row);
                // A data row may hold one of the names as a value, but then mostly beside a number or a date.
                if (named.size() > 1 || (named.size() == 1 && (seen == 0 || isAllWords(row)))) {
                    var candidate = new Candidate(delimiter, row, first, named.size(), false);
                    best = Stream.concat(best.stream(), Stream.of(candidate)).max(FIT);
                }
                CsvRow next = rows.next();
                if (best.isPresent() && best.get().row().line() == row.line() && isSure(named, row, next)) {
                    return Optional.of(new Candidate(delimiter, row, first, named.size(), true));
                }
                row = next;
            }
            return best;
        } catch (WarehouseException unreadable) {
            // The delimiter may be the wrong one. If it is right, reading the rows meets the same failure and reports
            // it.
            return best;
        }
    }

    private List<Integer> positionsOfNames(CsvRow row) {
        return IntStream.range(0, row.extent())
                .filter(position -> expected.contains(row.text(position)))
                .boxed()
                .toList();
    }

    private static boolean isAllWords(CsvRow row) {
        return row.values().stream().noneMatch(Cells::looksTyped);
    }

    private boolean isSure(List<Integer> named, CsvRow row, @Nullable CsvRow next) {
        return (named.size() > 1 && named.size() >= expected.size())
                || (next != null
                        && next.size() == row.size()
                        && named.stream().anyMatch(position -> Cells.looksTyped(next.text(position))));
    }
}
