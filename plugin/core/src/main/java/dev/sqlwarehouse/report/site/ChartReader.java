package dev.sqlwarehouse.report.site;

import dev.sqlwarehouse.analysis.lineage.Projection;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.config.SnapshotConfig.MetaColumns;
import dev.sqlwarehouse.project.ChartDefinition;
import dev.sqlwarehouse.project.ChartDefinition.ColumnName;
import dev.sqlwarehouse.project.ChartDefinition.Role;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Checks a node's charts against the columns that its SQL gives and that its table holds, and reads their rows. */
record ChartReader(Node node, Projection traced, List<Column> stored) {
    /** A table that {@code isBehind} its SQL may not fit a chart that is right, so that is no refusal. */
    Chart read(ChartDefinition chart, Optional<Session> session, boolean isBehind) {
        try {
            return read(chart, session);
        } catch (WarehouseException misfit) {
            if (!isBehind || misfit instanceof DatabaseException) {
                throw misfit;
            }
            return Chart.faulty(
                    chart,
                    node.name() + " has not been built since an edit, and "
                            + misfit.problems().get(0).cause());
        }
    }

    private Chart read(ChartDefinition chart, Optional<Session> session) {
        Map<Role, List<String>> columns = new EnumMap<>(Role.class);
        boolean built = true;
        for (Role role : Role.values()) {
            List<String> names = new ArrayList<>();
            for (ColumnName name : namesOf(chart, role)) {
                Optional<Column> column = find(name, role);
                column.ifPresent(found -> names.add(found.name()));
                built &= column.isPresent();
            }
            columns.put(role, names);
        }
        if (session.isEmpty()) {
            return Chart.lacking(chart, "No data: the database could not be reached.");
        }
        return built
                ? new ChartQuery(
                                chart,
                                columns,
                                WarehouseFacts.rowsOf(node, session.get().dialect()),
                                session.get().dialect())
                        .run(session.get())
                : Chart.lacking(chart, "No data: " + node.name() + " has not been built with these columns yet.");
    }

    private List<ColumnName> namesOf(ChartDefinition chart, Role role) {
        boolean defaults = chart.type() == ChartDefinition.Type.TIMELINE
                && (role == Role.FROM || role == Role.TO)
                && chart.columns(role).isEmpty();
        MetaColumns meta = node instanceof Snapshot snapshot ? snapshot.config().meta() : MetaColumns.DEFAULT;
        return defaults
                ? List.of(new ColumnName(chart.location(), role == Role.FROM ? meta.validFrom() : meta.validTo()))
                : chart.columns(role);
    }

    /** The result is empty if the column is yet to be built. */
    private Optional<Column> find(ColumnName name, Role role) {
        Optional<Column> column = Column.find(stored, name.name());
        String lowerCase = name.name().toLowerCase(Locale.ROOT);
        boolean expected = stored.isEmpty()
                ? traced.originOf(lowerCase).isPresent()
                : traced.names().contains(lowerCase);
        if (column.isEmpty() && !expected) {
            throw new WarehouseException(
                    name.location(),
                    "the chart's '" + role.key() + "' is '" + name.name() + "', and " + node.name()
                            + " has no such column",
                    Spelling.suggest(
                            name.name(),
                            stored.isEmpty() ? traced.names() : Column.names(stored),
                            "name one of its columns"));
        }
        column.ifPresent(found -> checkType(name, role, found.type()));
        return column;
    }

    private static void checkType(ColumnName name, Role role, SqlType type) {
        boolean number =
                type instanceof SqlType.Whole || type instanceof SqlType.Decimal || type instanceof SqlType.Floating;
        boolean instant = type instanceof SqlType.Day || type instanceof SqlType.Timestamp;
        if (role == Role.WARNING && !(type instanceof SqlType.Bool)) {
            throw new WarehouseException(
                    name.location(),
                    "the chart's 'warning' must be a boolean, and " + name.name() + " is " + type.standardName(),
                    "list it under note instead");
        }
        boolean needsInstant = role == Role.FROM || role == Role.TO;
        if ((role.isNumeric() && !number) || (needsInstant && !instant)) {
            throw new WarehouseException(
                    name.location(),
                    "the chart's '" + role.key() + "' must be " + (needsInstant ? "a date or timestamp" : "a number")
                            + ", and " + name.name() + " is " + type.standardName(),
                    "choose another column, or cast it in the model");
        }
    }
}
