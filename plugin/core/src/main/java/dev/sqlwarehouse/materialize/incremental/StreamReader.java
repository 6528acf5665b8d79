package dev.sqlwarehouse.materialize.incremental;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.ChangeStream;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.changes.TableChange;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.RowDifference;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import dev.sqlwarehouse.state.position.InputPosition;
import dev.sqlwarehouse.state.position.StreamPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Gives an incremental model the changes of one stream, and the steps that move its position past them. */
record StreamReader(BuildTarget target, Planning planning, ChangeStream stream) {
    private static final String INSERT = "INSERT";

    /** Holds the changes as a table or nested query, and the steps that bring the side table to the new position. */
    record Batch(String rows, StreamPosition position, List<Step> steps, List<String> warnings) {}

    /** A consumer that starts now has no position to go on {@code from}. */
    Batch read(Optional<StreamPosition> from, RunOptions options) {
        Node input = planning.manifest().node(stream.inputId());
        String table = target.dialect().name(Planning.relationOf(input));
        List<Column> columns = target.staging().describe("select * from " + table);
        var method = new StreamPosition.Method(input.id(), Planning.cursorOf(input));
        from.ifPresent(last -> refuseOtherMethod(last.method(), method, input));
        Batch batch = method.cursorColumn()
                .map(name -> byCursor(
                        method,
                        AppendCursor.on(target.staging(), input, name, columns),
                        table,
                        columns,
                        from,
                        options.acceptsGaps()))
                .orElseGet(() -> withoutCursor(method, input, columns, from, options.largeInput()));
        return from.isPresent() || stream.showInitialRows()
                ? batch
                : new Batch(
                        "(select * from " + batch.rows() + " as r where false)",
                        batch.position(),
                        batch.steps(),
                        batch.warnings());
    }

    private void refuseOtherMethod(StreamPosition.Method before, StreamPosition.Method now, Node input) {
        // A comparison with the kept copy means the same whatever the input is called.
        boolean renamed = input.info().config().renamedFrom().isPresent()
                && before.cursorColumn().isEmpty()
                && now.cursorColumn().isEmpty();
        if (!renamed && !before.describe().equals(now.describe())) {
            throw new WarehouseException(
                    "the stream '" + stream.name() + "' was read from " + before.describe() + " and is now "
                            + now.describe() + ", so its position means nothing",
                    "restore the setting, or rename the stream to start it afresh");
        }
    }

    private Batch byCursor(
            StreamPosition.Method method,
            AppendCursor cursor,
            String table,
            List<Column> columns,
            Optional<StreamPosition> from,
            boolean acceptsGaps) {
        AppendCursor.Advance advance =
                cursor.advance(from.flatMap(StreamPosition::cursor), table, target.staging()::query);
        boolean hasSideTable = planning.catalog().existing(sideTable()).isPresent();
        SeenCursors.Check check =
                new SeenCursors(cursor, table, sideTable(), hasSideTable).check(from, advance, columns);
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
        if (gap.isPresent() && !acceptsGaps && !target.staging().isDryRun()) {
            throw new WarehouseException(
                    gap.get() + "; nothing was written, and the position stays",
                    (check.late() > 0 || check.reloaded()
                                    ? "give those rows a cursor past the last one, since a cursor must grow in commit order"
                                    : "set the stream's mode to append_only if deletes do not matter")
                            + "; or pass -DacceptGap to go on without them");
        }
        return new Batch(
                "(" + labelled("r.*", INSERT, AppendCursor.rowsWhere(table, advance.isAdded())) + ")",
                new StreamPosition(method, Optional.of(advance.position()), check.checksums(), Optional.empty()),
                check.steps(),
                acceptsGaps ? gap.stream().toList() : List.of());
    }

    /** Returns the table that holds the stream's copy of its input, or of its cursor values. */
    Relation sideTable() {
        return planning.positions().sideTable(target.relation(), "rows of " + stream.name());
    }

    private Batch withoutCursor(
            StreamPosition.Method method, Node input, List<Column> columns, Optional<StreamPosition> from, long large) {
        StagingArea staging = target.staging();
        var logged = new LoggedChanges(staging, planning, input, columns);
        Optional<InputPosition> last = from.flatMap(StreamPosition::log);
        String table = target.dialect().name(Planning.relationOf(input));
        // Hooks put the consumer in a transaction in which its statements do not share one snapshot.
        Optional<LoggedChanges.Reading> reading = Planning.hasHooks(target.node())
                ? Optional.empty()
                : logged.read(last, () -> last.isPresent() || staging.count(table) >= large);
        var position = new StreamPosition(
                method, Optional.empty(), Optional.empty(), reading.map(LoggedChanges.Reading::position));
        Optional<TableChange> change = planning.catalog().existing(sideTable()).isPresent()
                ? reading.map(LoggedChanges.Reading::change)
                : Optional.empty();
        if (change.equals(Optional.of(TableChange.NONE))) {
            return new Batch("(" + labelled("r.*", INSERT, table) + " where false)", position, List.of(), List.of());
        }
        return change.flatMap(known -> known instanceof TableChange.Rows rows
                        ? logged.apply(rows.delta(), sideTable())
                        : Optional.empty())
                .map(applied -> new Batch(
                        "(select %s, %s as __change_type from %s as r%s)"
                                .formatted(
                                        target.dialect().names("", columns),
                                        target.dialect()
                                                .cast(
                                                        "case when " + Delta.SIGN + " > 0 then '" + INSERT
                                                                + "' else 'DELETE' end",
                                                        SqlType.TEXT),
                                        applied.delta().sql(),
                                        stream.mode() == ChangeStream.Mode.STANDARD
                                                ? ""
                                                : " where " + Delta.SIGN + " > 0"),
                        position,
                        applied.steps(),
                        List.of()))
                .orElseGet(() -> byComparison(position, input, columns, from.isEmpty()));
    }

    /** Compares the table with a copy from the last commit. Rows have no identity, so an update is a delete and an insert. */
    private Batch byComparison(StreamPosition position, Node input, List<Column> columns, boolean starts) {
        Dialect dialect = target.dialect();
        Relation copy = sideTable();
        if (!starts && planning.catalog().existing(copy).isEmpty()) {
            throw new WarehouseException(
                    "the copy that the stream '" + stream.name()
                            + "' is compared with has gone, as it does when a model stops reading a stream",
                    "rename the stream to start it afresh");
        }
        Staged now = target.staging().stage("select * from " + dialect.name(Planning.relationOf(input)));
        List<Step> keepCopy = Step.writes(dialect.overwrite(copy, now.selectAll()));
        if (starts) {
            return new Batch("(" + labelled("r.*", INSERT, now.sql()) + ")", position, keepCopy, List.of());
        }
        List<Column> kept = target.staging().describe("select * from " + dialect.name(copy));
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
        Staged changes = target.staging()
                .stage(labelled(target.dialect().names("r.", columns), INSERT, surplus(fresh, earlier, compared))
                        + " union all "
                        + labelled(target.dialect().names("r.", columns), "DELETE", surplus(earlier, fresh, compared)));
        String rows = stream.mode() == ChangeStream.Mode.STANDARD
                ? changes.sql()
                : "(" + changes.selectAll() + " where __change_type = '" + INSERT + "')";
        boolean same = target.staging().isNothing(changes.rows())
                && kept.equals(target.staging().describe(now.selectAll()));
        return new Batch(rows, position, same ? List.of() : keepCopy, List.of());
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
