package dev.sqlwarehouse.materialize.incremental;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.math.BigInteger;
import java.util.List;

/**
 * The cursor values that a stream has read, each with its number of rows, in the side table {@code seen}. A count alone
 * would let a deleted row hide a late one.
 */
record SeenCursors(AppendCursor cursor, String table, Relation seen, boolean exists) {
    private static final String SUM = "sum of cursors";
    private static final String SHAPE = "shape";
    private static final String LAST_ROWS = "last rows";

    /**
     * What stands behind the cursor.
     *
     * @param late how many rows have turned up there
     * @param reloaded whether the last rows that were read have changed or gone, while others stand before them
     * @param position the stream's next position
     * @param upkeep the steps that bring the side table to that position
     */
    record Check(long late, boolean reloaded, Position position, List<Step> upkeep) {}

    Check check(Position from, AppendCursor.Advance advance, List<Column> columns) {
        Position next = advance.position();
        // A pipe's loads commit in the order of their ids, so nothing lands behind one.
        if (cursor.column().name().equals(Upstream.LOAD_ID) || cursor.bench().isDryRun()) {
            return new Check(Math.max(0, advance.drift()), false, next, List.of());
        }
        String shape = Fingerprint.of(StoredText.columns(columns));
        boolean sameShape = from.get(SHAPE).equals(shape);
        boolean known = exists && !from.get(SUM).isEmpty();
        BigInteger behind =
                from.equals(Position.NONE) ? BigInteger.ZERO : hashSum(List.of(cursor.column()), cursor.passed(from));
        boolean intact =
                known && sameShape && advance.drift() == 0 && from.get(SUM).equals(behind.toString());
        long late = intact ? 0 : known ? late(from) : Math.max(0, advance.drift());
        // Old rows are deleted before new ones, so rows that outlast the last ones read may have been loaded since.
        boolean reloaded = sameShape
                && from.number("rows") + advance.drift() > 0
                && !from.get(LAST_ROWS).equals(hashSum(columns, cursor.at(from)).toString());
        if (intact && advance.addedRows() == 0) {
            return new Check(
                    0,
                    reloaded,
                    from.with(LAST_ROWS, hashSum(columns, cursor.at(next)).toString()),
                    List.of());
        }
        Staged values = cursor.bench()
                .stage("select %1$s as cursor_value, count(*) as row_count from %2$s where %3$s group by %1$s"
                        .formatted(
                                dialect().name(cursor.column()),
                                table,
                                intact ? advance.isAdded() : cursor.passed(next)));
        return new Check(
                late,
                reloaded,
                next.with(SHAPE, shape)
                        .with(
                                SUM,
                                behind.add(hashSum(List.of(cursor.column()), advance.isAdded()))
                                        .toString())
                        .with(LAST_ROWS, hashSum(columns, cursor.at(next)).toString()),
                Step.writes(
                        intact
                                ? List.of("insert into " + dialect().name(seen) + " " + values.selectAll())
                                : dialect().overwrite(seen, values.selectAll())));
    }

    /** Without transactions a batch can be recorded twice, so a value's largest count holds. */
    private long late(Position from) {
        return cursor.bench()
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
        return new BigInteger(cursor.bench()
                .query("select coalesce(sum(%s), 0) from (select %s from %s where %s) as r"
                        .formatted(dialect().rowHash(columns), values, table, condition))
                .get(0)
                .text(0));
    }

    private Dialect dialect() {
        return cursor.bench().dialect();
    }
}
