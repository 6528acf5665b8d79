package dev.sqlwarehouse.materialize.incremental;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.state.position.CursorPosition;
import dev.sqlwarehouse.state.position.StreamPosition;
import dev.sqlwarehouse.state.position.StreamPosition.Checksums;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * Records the cursor values that a stream has read, each with its number of rows, in the side table {@code seen}. A count alone
 * would let a deleted row hide a late one.
 */
record SeenCursors(AppendCursor cursor, String table, Relation seen, boolean exists) {

    /**
     * Says what stands behind the cursor.
     *
     * @param late how many rows have turned up there
     * @param reloaded whether the last rows that were read have changed or gone, while others stand before them
     * @param checksums those of the stream's next position
     * @param steps those that bring the side table to that position
     */
    record Check(long late, boolean reloaded, Optional<Checksums> checksums, List<Step> steps) {}

    Check check(Optional<StreamPosition> last, AppendCursor.Advance advance, List<Column> columns) {
        // A pipe's loads commit in the order of their ids, so nothing lands behind one.
        if (cursor.column().name().equals(Planning.LOAD_ID) || cursor.staging().isDryRun()) {
            return new Check(Math.max(0, advance.drift()), false, Optional.empty(), List.of());
        }
        Optional<CursorPosition> from = last.flatMap(StreamPosition::cursor);
        Optional<Checksums> stored = exists ? last.flatMap(StreamPosition::checksums) : Optional.empty();
        String layout = Fingerprint.of(StoredText.columns(columns));
        Optional<Checksums> comparable = stored.filter(sums -> sums.columns().equals(layout));
        BigInteger behind = from.map(start -> hashSum(List.of(cursor.column()), cursor.passed(start)))
                .orElse(BigInteger.ZERO);
        boolean intact = advance.drift() == 0
                && comparable.filter(sums -> sums.cursorValues().equals(behind)).isPresent();
        long late = intact ? 0 : stored.isPresent() ? late(from.orElseThrow()) : Math.max(0, advance.drift());
        // Old rows are deleted before new ones, so rows that outlast the last ones read may have been loaded since.
        boolean reloaded = comparable.isPresent()
                && from.orElseThrow().rows() + advance.drift() > 0
                && !comparable.get().lastRows().equals(hashSum(columns, cursor.at(from.orElseThrow())));
        if (intact && !reloaded && advance.addedRows() == 0) {
            return new Check(0, false, stored, List.of());
        }
        Staged values = cursor.staging()
                .stage("select %1$s as cursor_value, count(*) as row_count from %2$s where %3$s group by %1$s"
                        .formatted(
                                dialect().name(cursor.column()),
                                table,
                                intact ? advance.isAdded() : cursor.passed(advance.position())));
        var next = new Checksums(
                layout,
                behind.add(hashSum(List.of(cursor.column()), advance.isAdded())),
                hashSum(columns, cursor.at(advance.position())));
        List<String> writes = intact
                ? List.of("insert into " + dialect().name(seen) + " " + values.selectAll())
                : dialect().overwrite(seen, values.selectAll());
        return new Check(late, reloaded, Optional.of(next), Step.writes(writes));
    }

    /** Without transactions a batch can be recorded twice, so a value's largest count holds. */
    private long late(CursorPosition from) {
        return cursor.staging()
                .query("""
                select sum(surplus) from (
                  select sum(present) - max(row_count) as surplus from (
                    select %s as cursor_value, 1 as present, 0 as row_count from %s where %s
                    union all select cursor_value, 0, row_count from %s) as r
                  group by cursor_value) as r
                where surplus > 0""".formatted(
                                dialect().name(cursor.column()),
                                table,
                                cursor.passed(from),
                                dialect().name(seen)))
                .get(0)
                .count(0);
    }

    private BigInteger hashSum(List<Column> columns, String condition) {
        // An instant's text depends on the session's zone.
        String values = columns.stream()
                .map(column -> (column.type() instanceof SqlType.Timestamp
                                ? dialect().localTime(dialect().name(column), column.type(), TimeZones.UTC)
                                : dialect().name(column))
                        + " as " + dialect().name(column))
                .collect(joining(", "));
        String rows = "(select %s from %s where %s) as r".formatted(values, table, condition);
        return AppendCursor.hashSum(dialect().rowHash(columns), rows, cursor.staging()::query);
    }

    private Dialect dialect() {
        return cursor.staging().dialect();
    }
}
