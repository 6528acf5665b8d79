package dev.sqlwarehouse.ingest.csv;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rows that have a word such as "Total" or "All", and hold the sums of the group of rows above or below them. */
final class Subtotals {
    private static final int MOST_GROUPS = 200;
    private static final int ENOUGH = 3;
    private static final int FEWEST_TELLING_DIGITS = 3;

    private record Group(CsvRow marked, ColumnSums sums) {}

    private final ColumnSums running;
    private final List<Group> closed = new ArrayList<>();
    private final List<Group> opened = new ArrayList<>();
    private ColumnSums atLastMark;
    private @Nullable CsvRow lastMark;

    /** The caller adds every row to the {@code running} sums. */
    Subtotals(ColumnSums running) {
        this.running = running;
        this.atLastMark = running.fresh();
    }

    /** Takes a row with such a word, right after it was added to the sums. */
    void mark(CsvRow row) {
        if (closed.size() < MOST_GROUPS) {
            ColumnSums between = running.since(atLastMark).without(List.of(row));
            closed.add(new Group(row, between));
            open(between);
            lastMark = closed.size() < MOST_GROUPS ? row : null;
            atLastMark = running.without(List.of());
        }
    }

    private void open(ColumnSums below) {
        if (lastMark != null) {
            opened.add(new Group(lastMark, below));
        }
    }

    /** Returns them in the order of their lines, after the last row. */
    List<CsvRow> end() {
        open(running.since(atLastMark));
        return Stream.of(closed, opened)
                .flatMap(groups -> summing(groups, running.width()).stream())
                .distinct()
                .sorted(Comparator.comparingInt(CsvRow::line))
                .toList();
    }

    /** Some groups of a long file add up by chance, so a column counts only if most of them do. */
    private static List<CsvRow> summing(List<Group> groups, int width) {
        List<CsvRow> found = new ArrayList<>();
        int weight = 0;
        for (int column : IntStream.range(0, groups.isEmpty() ? 0 : width).toArray()) {
            List<Group> filled = groups.stream()
                    .filter(group -> group.sums().terms(column) > 0)
                    .toList();
            List<Group> summed =
                    filled.stream().filter(group -> addsUp(group, column)).toList();
            if (4 * summed.size() >= 3 * filled.size()) {
                boolean adds = summed.stream().anyMatch(group -> isTelling(group, column));
                Map<BigDecimal, Integer> byAmount = new HashMap<>();
                for (Group group : summed) {
                    BigDecimal sum = group.sums().total(column);
                    int slight = adds || sum.precision() >= FEWEST_TELLING_DIGITS ? 1 : 0;
                    byAmount.merge(sum, isTelling(group, column) ? 2 : slight, Math::max);
                    found.add(group.marked());
                }
                weight += byAmount.values().stream().mapToInt(each -> each).sum();
            }
        }
        // One row that repeats its neighbour is no pattern, however many columns it has.
        boolean copy = found.stream().distinct().count() == 1
                && groups.stream()
                        .filter(group -> found.contains(group.marked()))
                        .allMatch(group -> IntStream.range(0, width)
                                .allMatch(column -> group.sums().terms(column) < 2));
        return weight >= ENOUGH && !copy ? found : List.of();
    }

    /** A sum of one digit, or one that is only nearly right, is too common to tell anything about a row that is not labelled. */
    private static boolean isTelling(Group group, int column) {
        CsvRow row = group.marked();
        return group.sums().terms(column) > 1
                && (group.sums().total(column).precision() > 1 || TotalLabels.hasLabel(row))
                && (group.sums().isExactSum(row, column) || TotalLabels.mayHaveLabel(row));
    }

    private static boolean addsUp(Group group, int column) {
        return (group.sums().isWhole(column) || group.sums().terms(column) == 1)
                ? group.sums().isExactSum(group.marked(), column)
                : group.sums().isSum(group.marked(), column);
    }
}
