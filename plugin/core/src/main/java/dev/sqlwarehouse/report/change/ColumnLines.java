package dev.sqlwarehouse.report.change;

import dev.sqlwarehouse.change.ColumnChange;
import dev.sqlwarehouse.report.Json;
import dev.sqlwarehouse.sql.Column;
import java.util.List;

/** Changes of columns, as plans and diffs tell them. */
final class ColumnLines {
    private ColumnLines() {}

    static Line of(ColumnChange change) {
        Column column = change.after().or(change::before).orElseThrow();
        if (change.before().isEmpty() || change.after().isEmpty()) {
            return Line.of(
                    (change.before().isEmpty() ? "adds" : "drops") + " the column %s (%s)",
                    column.name(),
                    column.type().standardName());
        }
        Column old = change.before().get();
        Line name = old.name().equalsIgnoreCase(column.name())
                ? Line.of("keeps the column %s", column.name())
                : Line.of("renames the column %s to %s", old.name(), column.name());
        return old.type().equals(column.type())
                ? name
                : name.then(
                        ", with the type %s in place of %s",
                        column.type().standardName(), old.type().standardName());
    }

    static void write(Json json, List<ColumnChange> changes) {
        json.objects(
                "columns",
                changes,
                (item, change) -> item.name(
                                "old_name", change.before().map(Column::name).orElse(null))
                        .name(
                                "old_type",
                                change.before()
                                        .map(column -> column.type().standardName())
                                        .orElse(null))
                        .name("name", change.after().map(Column::name).orElse(null))
                        .name(
                                "type",
                                change.after()
                                        .map(column -> column.type().standardName())
                                        .orElse(null)));
    }
}
