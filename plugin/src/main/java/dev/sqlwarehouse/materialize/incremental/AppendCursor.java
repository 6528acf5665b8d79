package dev.sqlwarehouse.materialize.incremental;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.state.Position;
import java.util.List;
import java.util.function.Function;

/** Reads a table that only grows, by a column that grows with it. */
public record AppendCursor(Workbench bench, Node source, Column column) {

    /** {@code added} is a nested query for the rows that meet {@code isAdded}. {@code drift} is how many more rows there are at or before the old position. */
    public record Advance(Position position, String added, String isAdded, long addedRows, long drift) {}

    public static AppendCursor on(Workbench bench, Node source, String name, List<Column> columns) {
        Column column = Column.find(columns, name)
                .orElseThrow(() -> new WarehouseException(
                        source.info().config().locationOf("cursor"),
                        "the cursor '" + name + "' is no column of " + source.name(),
                        Spelling.suggest(name, Column.names(columns), "name a column that grows in commit order")));
        return new AppendCursor(bench, source, column);
    }

    public Advance advance(Position from) {
        return advance(from, bench.dialect().name(Upstream.relationOf(source)), bench::query);
    }

    /** The rows of {@code table} that a position has passed, as a nested query. */
    public String upTo(Position position, String table) {
        return "(select * from " + table + " where " + passed(position) + ")";
    }

    /** The condition that the last of those rows meet. */
    String at(Position position) {
        return position.get("cursor").isEmpty()
                ? "false"
                : bench.dialect().name(column) + " = " + value(position.get("cursor"));
    }

    /** The condition that those rows meet. */
    public String passed(Position position) {
        String cursor = bench.dialect().name(column);
        return cursor + " is null"
                + (position.get("cursor").isEmpty() ? "" : " or " + cursor + " <= " + value(position.get("cursor")));
    }

    /** {@code table} stands for the source's, and {@code query} runs a query on it. */
    public Advance advance(Position from, String table, Function<String, List<Row>> query) {
        String cursor = bench.dialect().name(column);
        boolean starts = from.equals(Position.NONE);
        String later = starts
                ? "true"
                : from.get("cursor").isEmpty() ? cursor + " is not null" : cursor + " > " + value(from.get("cursor"));
        Row now = query.apply("select (select count(*) from %1$s), count(*), max(%2$s) from %1$s where %3$s"
                        .formatted(table, cursor, later))
                .get(0);
        String last = requireNonNullElse(now.cells().get(2), from.get("cursor"));
        String counted = last.isEmpty()
                ? cursor + " is null"
                : "(" + cursor + " <= " + value(last) + (starts ? " or " + cursor + " is null)" : ")");
        return new Advance(
                Position.NONE.with("cursor", last).with("rows", now.count(0)),
                "(select * from " + table + " where " + later + " and " + counted + ")",
                later + " and " + counted,
                now.count(1),
                now.count(0) - now.count(1) - from.number("rows"));
    }

    private String value(String text) {
        return bench.dialect().cast(literal(text), column.type());
    }
}
