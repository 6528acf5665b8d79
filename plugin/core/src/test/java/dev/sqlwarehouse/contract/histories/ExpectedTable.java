package dev.sqlwarehouse.contract.histories;

import dev.sqlwarehouse.contract.histories.History.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a node's relation should hold, worked out without SQL.
 *
 * @param factor that of the SQL that was last published; 0 before the first build
 * @param read the source as a stream last read it
 * @param finished the first day that a microbatch has not finished
 * @param publishes how often a hook has committed along with the rows
 */
record ExpectedTable(Kind kind, List<Line> lines, int factor, List<Line> read, int finished, int publishes) {
    /** A source's row, or a table's. In a snapshot {@code day} opens the version, and {@code closed} ends it unless it is 0. */
    record Line(int id, int value, int day, int closed) {
        Line times(int factor) {
            return new Line(id, value * factor, day, closed);
        }

        @Override
        public String toString() {
            return (id == 0 ? "NULL" : id) + "|" + value + "|" + day + "|" + closed;
        }
    }

    static ExpectedTable unbuilt(Kind kind) {
        return new ExpectedTable(kind, List.of(), 0, List.of(), 1, 0);
    }

    List<Line> visible(List<Line> source) {
        return kind == Kind.VIEW && factor > 0 ? times(source, factor) : lines;
    }

    /** The state after each publish of a run; the last is the finished one. */
    List<ExpectedTable> after(List<Line> source, int newFactor, int today, boolean fullRefresh, boolean tested) {
        List<Line> query = times(source, newFactor);
        List<Line> kept = fullRefresh && kind != Kind.SNAPSHOT && kind != Kind.STREAM ? List.of() : lines;
        if (kind == Kind.MICROBATCH || kind == Kind.KEYED_MICROBATCH) {
            List<ExpectedTable> batches = batches(query, kept, newFactor, fullRefresh ? 1 : finished, today);
            return tested || (fullRefresh && factor > 0)
                    ? batches.subList(batches.size() - 1, batches.size())
                    : batches;
        }
        List<Line> next = switch (kind) {
            case APPEND -> Stream.concat(kept.stream(), query.stream()).toList();
            case MERGE, DELETE_INSERT -> upsert(kept, query);
            case STREAM ->
                upsert(
                        kept,
                        times(
                                source.stream()
                                        .filter(line -> !read.contains(line))
                                        .toList(),
                                newFactor));
            case SNAPSHOT -> versions(query, today);
            default -> query;
        };
        return List.of(new ExpectedTable(kind, next, newFactor, source, finished, publishes + 1));
    }

    private List<ExpectedTable> batches(List<Line> query, List<Line> start, int newFactor, int resumed, int today) {
        List<ExpectedTable> states = new ArrayList<>();
        List<Line> table = start;
        for (int day = Math.max(1, resumed - 1); day <= today; day++) {
            int period = day;
            List<Line> others =
                    table.stream().filter(line -> line.day != period).toList();
            List<Line> batch = query.stream().filter(line -> line.day == period).toList();
            table = kind == Kind.KEYED_MICROBATCH
                    ? upsert(others, batch)
                    : Stream.concat(others.stream(), batch.stream()).toList();
            states.add(new ExpectedTable(
                    kind,
                    table,
                    newFactor,
                    read,
                    Math.max(resumed, Math.min(day + 1, today)),
                    publishes + (day == today ? 1 : 0)));
        }
        return states;
    }

    private List<Line> versions(List<Line> query, int today) {
        Predicate<Line> current =
                version -> query.stream().anyMatch(row -> row.id == version.id && row.value == version.value);
        Stream<Line> old = lines.stream()
                .map(line ->
                        line.closed > 0 || current.test(line) ? line : new Line(line.id, line.value, line.day, today));
        Stream<Line> opened = query.stream()
                .filter(row -> lines.stream()
                        .noneMatch(line -> line.closed == 0 && line.id == row.id && line.value == row.value))
                .map(row -> new Line(row.id, row.value, today, 0));
        return Stream.concat(old, opened).toList();
    }

    private static List<Line> upsert(List<Line> table, List<Line> batch) {
        return Stream.concat(
                        table.stream().filter(line -> batch.stream().noneMatch(row -> row.id == line.id)),
                        batch.stream())
                .toList();
    }

    private static List<Line> times(List<Line> lines, int factor) {
        return lines.stream().map(line -> line.times(factor)).toList();
    }
}
