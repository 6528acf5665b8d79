package dev.sqlwarehouse.materialize.incremental;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.state.position.CursorPosition;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads a table that only grows, by a column that grows with it. */
public record AppendCursor(StagingArea staging, Column column) {
    /**
     * Says what lies between two positions.
     *
     * @param isAdded the condition that the new rows meet
     * @param drift how many more rows there are at or before the old position than there were
     */
    public record Advance(CursorPosition position, String isAdded, long addedRows, long drift) {}

    public static AppendCursor on(StagingArea staging, Node source, String name, List<Column> columns) {
        Column column = Column.find(columns, name)
                .orElseThrow(() -> new WarehouseException(
                        source.info().config().locationOf("cursor"),
                        "the cursor '" + name + "' is no column of " + source.name(),
                        Spelling.suggest(name, Column.names(columns), "name a column that grows in commit order")));
        return new AppendCursor(staging, column);
    }

    /** Returns a nested query for the rows of a table that meet a condition. */
    public static String rowsWhere(String table, String condition) {
        return "(select * from " + table + " where " + condition + ")";
    }

    /** Returns the condition that the rows up to a position meet. */
    public String passed(CursorPosition position) {
        return name() + " is null"
                + position.value()
                        .map(last -> " or " + name() + " <= " + value(last))
                        .orElse("");
    }

    /** Returns the condition that the last of those rows meet. */
    String at(CursorPosition position) {
        return position.value().map(last -> name() + " = " + value(last)).orElse("false");
    }

    /** Without a position to start {@code from}, all rows are new. {@code query} runs a query on the table. */
    public Advance advance(Optional<CursorPosition> from, String table, Function<String, List<Row>> query) {
        Optional<String> before = from.flatMap(CursorPosition::value);
        String later = from.isEmpty()
                ? "true"
                : name() + before.map(last -> " > " + value(last)).orElse(" is not null");
        Row now = query.apply("select (select count(*) from %1$s), count(*), max(%2$s) from %1$s where %3$s"
                        .formatted(table, name(), later))
                .get(0);
        Optional<String> last = Optional.ofNullable(now.cells().get(2))
                .filter(text -> !text.isEmpty())
                .or(() -> before);
        String counted = last.map(end ->
                        "(" + name() + " <= " + value(end) + (from.isEmpty() ? " or " + name() + " is null)" : ")"))
                .orElse(name() + " is null");
        return new Advance(
                new CursorPosition(last, now.count(0)),
                later + " and " + counted,
                now.count(1),
                now.count(0) - now.count(1) - from.map(CursorPosition::rows).orElse(0L));
    }

    /** Returns the sum of a whole number over some rows. It changes, all but certainly, with any of them. */
    public static BigInteger hashSum(String hash, String rows, Function<String, List<Row>> query) {
        return new BigInteger(query.apply("select coalesce(sum(" + hash + "), 0) from " + rows)
                .get(0)
                .text(0));
    }

    private String name() {
        return staging.dialect().name(column);
    }

    private String value(String text) {
        return staging.dialect().cast(literal(text), column.type());
    }
}
