package dev.sqlwarehouse.materialize.incremental;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.ChangeStream;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.schema.RowDifference;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import dev.sqlwarehouse.state.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Gives an incremental model the changes of one stream, and the steps that move its position past them. */
record StreamReader(BuildTarget target, Upstream upstream, ChangeStream stream) {
    private static final String INSERT = "INSERT";

    /** {@code rows} is a table or nested query. */
    record Batch(String rows, Position position, List<Step> upkeep, List<String> warnings) {}

    /** {@code from} is {@link Position#NONE} for a consumer that starts now. */
    Batch read(Position from, boolean acceptsGaps) {
        Node input = upstream.manifest().node(stream.inputId());
        String table = target.dialect().name(Upstream.relationOf(input));
        List<Column> columns = target.bench().describe("select * from " + table);
        Optional<String> cursor = upstream.cursorOf(input);
        String method = input.id() + cursor.map(" by "::concat).orElse(" by comparison");
        boolean starts = from.equals(Position.NONE);
        // A comparison with the kept copy means the same whatever the input is called.
        boolean renamed = input.info().config().renamedFrom().isPresent()
                && cursor.isEmpty()
                && from.get("method").endsWith(" by comparison");
        if (!starts && !renamed && !from.get("method").equals(method)) {
            throw new WarehouseException(
                    "the stream '" + stream.name() + "' was read from " + from.get("method") + " and is now " + method
                            + ", so its position means nothing",
                    "restore the setting, or rename the stream to start it afresh");
        }
        Batch batch = cursor.map(name -> byCursor(
                        AppendCursor.on(target.bench(), input, name, columns), table, columns, from, acceptsGaps))
                .orElseGet(() -> byComparison(input, table, columns, starts));
        String rows = starts && !stream.showInitialRows()
                ? "(select * from " + batch.rows() + " as r where false)"
                : batch.rows();
        return new Batch(rows, batch.position().with("method", method), batch.upkeep(), batch.warnings());
    }

    private Batch byCursor(
            AppendCursor cursor, String table, List<Column> columns, Position from, boolean acceptsGaps) {
        AppendCursor.Advance advance = cursor.advance(from);
        SeenCursors.Check check = new SeenCursors(
                        cursor,
                        table,
                        copy(),
                        upstream.catalog().existing(copy()).isPresent())
                .check(from, advance, columns);
        Optional<String> gap = Optional.empty();
        if (check.late() > 0) {
            gap = Optional.of("the stream '%s' has missed %s of %s whose cursor is NULL or behind its position"
                    .formatted(stream.name(), Spelling.count(check.late(), "row"), table));
        } else if (advance.drift() < 0 && stream.mode() == ChangeStream.Mode.STANDARD) {
            gap = Optional.of(
                    "the stream '%s' can give no DELETE for %s that went from %s, which is declared append_only"
                            .formatted(stream.name(), Spelling.count(-advance.drift(), "row"), table));
        } else if (check.reloaded()) {
            gap = Optional.of(
                    "the last rows that the stream '%s' read from %s have changed or gone, so those behind its cursor may be new"
                            .formatted(stream.name(), table));
        }
        if (gap.isPresent() && !acceptsGaps && !target.bench().isDryRun()) {
            throw new WarehouseException(
                    gap.get() + "; nothing was written, and the position stays",
                    (check.late() > 0 || check.reloaded()
                                    ? "give those rows a cursor past the last one, since a cursor must grow in commit order"
                                    : "set the stream's mode to append_only if deletes do not matter")
                            + "; or pass -DacceptGap to go on without them");
        }
        return new Batch(
                "(" + labelled("r.*", INSERT, advance.added()) + ")",
                check.position(),
                check.upkeep(),
                gap.filter(unused -> acceptsGaps).stream().toList());
    }

    Relation copy() {
        return upstream.positions().sideTable(target.relation(), "rows of " + stream.name());
    }

    /** Compares the table with a copy from the last commit. Rows have no identity, so an update is a delete and an insert. */
    private Batch byComparison(Node input, String table, List<Column> columns, boolean starts) {
        Dialect dialect = target.dialect();
        Relation copy = copy();
        if (!starts && upstream.catalog().existing(copy).isEmpty()) {
            throw new WarehouseException(
                    "the copy that the stream '" + stream.name()
                            + "' is compared with has gone, as it does when a model stops reading a stream",
                    "rename the stream to start it afresh");
        }
        Staged now = target.bench().stage("select * from " + table);
        List<Step> keepCopy = Step.writes(dialect.overwrite(copy, now.selectAll()));
        if (starts) {
            return new Batch("(" + labelled("r.*", INSERT, now.sql()) + ")", Position.NONE, keepCopy, List.of());
        }
        List<Column> kept = target.bench().describe("select * from " + dialect.name(copy));
        List<Column> before = underPresentNames(kept, input, columns);
        // A column that was added or dropped does not by itself make a row a changed one.
        List<Column> compared = columns.stream()
                .filter(column -> Column.find(before, column.name()).isPresent())
                .toList();
        List<Column> shared = columns.stream()
                .map(column -> Column.find(before, column.name())
                        .map(old -> holdingBoth(column, old))
                        .orElse(column))
                .toList();
        String renamed = IntStream.range(0, kept.size())
                .mapToObj(index -> dialect.name(kept.get(index)) + " as " + dialect.name(before.get(index)))
                .collect(joining(", ", "(select ", " from " + dialect.name(copy) + ") as r"));
        String earlier = converted(renamed, before, shared);
        String fresh = converted(now.sql(), columns, shared);
        Staged changes = target.bench()
                .stage(labelled(target.dialect().names("r.", columns), INSERT, surplus(fresh, earlier, compared))
                        + " union all "
                        + labelled(target.dialect().names("r.", columns), "DELETE", surplus(earlier, fresh, compared)));
        String rows = stream.mode() == ChangeStream.Mode.STANDARD
                ? changes.sql()
                : "(" + changes.selectAll() + " where __change_type = '" + INSERT + "')";
        boolean same = target.bench().isNothing(changes.rows())
                && kept.equals(target.bench().describe(now.selectAll()));
        return new Batch(rows, Position.NONE, same ? List.of() : keepCopy, List.of());
    }

    private static List<Column> underPresentNames(List<Column> kept, Node input, List<Column> now) {
        List<ColumnDefinition> described = input.info().properties().columns();
        List<Column> columns = new ArrayList<>(kept);
        // One rename may free the name that another takes.
        for (int round = 0; round < described.size(); round++) {
            for (ColumnDefinition column : described) {
                Column.find(now, column.name())
                        .filter(present -> Column.find(columns, present.name()).isEmpty())
                        .ifPresent(
                                present -> columns.replaceAll(old -> column.wasNamed(old.name()) && kept.contains(old)
                                        ? new Column(present.name(), old.type())
                                        : old));
            }
        }
        return columns;
    }

    /** A column that changed its type comes, for this one batch, in a type that keeps its old values too. */
    private Column holdingBoth(Column now, Column before) {
        return new Column(
                now.name(),
                Widening.common(now.type(), before.type(), target.dialect().widestDecimal())
                        .orElse(
                                Widening.isNumber(now.type()) && Widening.isNumber(before.type())
                                        ? SqlType.DOUBLE
                                        : SqlType.TEXT));
    }

    private String converted(String table, List<Column> own, List<Column> wanted) {
        Dialect dialect = target.dialect();
        return wanted.stream()
                .map(column -> Column.find(own, column.name())
                                .map(kept -> dialect.convert(dialect.name(kept), kept.type(), column.type()))
                                .orElse(dialect.cast("null", column.type()))
                        + " as " + dialect.name(column))
                .collect(joining(", ", "(select ", " from " + table + ")"));
    }

    private String surplus(String side, String other, List<Column> compared) {
        return RowDifference.surplus(target.dialect(), side, other, compared);
    }

    private String labelled(String columns, String changeType, String rows) {
        return "select " + columns + ", " + target.dialect().cast(literal(changeType), SqlType.TEXT)
                + " as __change_type from " + rows + " as r";
    }
}
