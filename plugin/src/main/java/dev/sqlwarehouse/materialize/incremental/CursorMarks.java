package dev.sqlwarehouse.materialize.incremental;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.state.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Counts a stream's source between its last few positions. A late row lands near the latest one and old rows are deleted far
 * from it, so the two do not cancel as they would in one count.
 */
record CursorMarks(AppendCursor cursor, String table) {
    private static final int MOST_MARKS = 8;
    private static final String MARK = "mark ";

    /** {@code late} rows have turned up behind the cursor. {@code position} is the next one, with its marks. */
    record Check(long late, Position position) {}

    Check check(Position from, AppendCursor.Advance advance) {
        List<Position> marks = new ArrayList<>(IntStream.range(0, MOST_MARKS)
                .mapToObj(index -> from.nested(MARK + index))
                .filter(mark -> !mark.equals(Position.NONE))
                .toList());
        List<Long> counts = count(marks);
        long late = 0;
        long driftBefore = 0;
        for (int index = 0; index < marks.size(); index++) {
            long drift = counts.get(index) - marks.get(index).number("rows");
            late += Math.max(0, drift - driftBefore);
            driftBefore = drift;
            marks.set(index, marks.get(index).with("rows", counts.get(index)));
        }
        late += Math.max(0, advance.drift() - driftBefore);
        if (advance.addedRows() > 0 && !from.get("cursor").isEmpty()) {
            marks.add(Position.NONE
                    .with("cursor", from.get("cursor"))
                    .with("rows", from.number("rows") + advance.drift()));
        }
        List<Position> kept = marks.subList(Math.max(0, marks.size() - MOST_MARKS), marks.size());
        Position next = advance.position();
        for (int index = 0; index < kept.size(); index++) {
            next = next.with(MARK + index, kept.get(index));
        }
        return new Check(late, next);
    }

    private List<Long> count(List<Position> marks) {
        if (marks.isEmpty()) {
            return List.of();
        }
        Row row = cursor.bench()
                .query(marks.stream()
                        .map(mark -> "count(case when " + cursor.passed(mark) + " then 1 end)")
                        .collect(joining(", ", "select ", " from " + table)))
                .get(0);
        return IntStream.range(0, marks.size()).mapToObj(row::count).toList();
    }
}
