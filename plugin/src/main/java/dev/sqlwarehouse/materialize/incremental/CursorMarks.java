package dev.sqlwarehouse.materialize.incremental;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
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
    private static final String SHAPE = "shape";
    private static final String LAST_ROWS = "last rows";

    /** {@code late} rows have turned up behind the cursor, or the source seems {@code reloaded}. {@code position} is the next one, with its marks. */
    record Check(long late, boolean reloaded, Position position) {}

    Check check(Position from, AppendCursor.Advance advance, List<Column> columns) {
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
        // Nothing ever lands behind a pipe's load, whose rows may be many.
        if (cursor.column().name().equals(Upstream.LOAD_ID)) {
            return new Check(late, false, next);
        }
        String shape = Fingerprint.of(StoredText.columns(columns));
        // Old rows are deleted before new ones. So where the last rows that were read have gone, any that stand before
        // them have come since.
        boolean reloaded = from.get(SHAPE).equals(shape)
                && from.number("rows") + advance.drift() > 0
                && !from.get(LAST_ROWS).equals(lastRows(from, columns));
        return new Check(late, reloaded, next.with(SHAPE, shape).with(LAST_ROWS, lastRows(next, columns)));
    }

    /** A digest of the rows at a position's cursor. */
    private String lastRows(Position position, List<Column> columns) {
        Dialect dialect = cursor.bench().dialect();
        // An instant's text depends on the session's zone.
        String values = columns.stream()
                .map(column -> (column.type() instanceof SqlType.Timestamp
                                ? dialect.localTime(dialect.name(column), column.type(), TimeZones.UTC)
                                : dialect.name(column))
                        + " as " + dialect.name(column))
                .collect(joining(", "));
        return cursor.bench()
                .query("select coalesce(sum(%s), 0) from (select %s from %s where %s) as r"
                        .formatted(dialect.rowHash(columns), values, table, cursor.at(position)))
                .get(0)
                .text(0);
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
