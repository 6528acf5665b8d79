package dev.sqlwarehouse.report.site;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.ChartDefinition;
import dev.sqlwarehouse.project.ChartDefinition.Role;
import dev.sqlwarehouse.sql.SqlText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the columns that a chart draws, and no others, up to its limit of rows. */
record ChartQuery(ChartDefinition chart, Map<Role, List<String>> columns, String from, Dialect dialect) {
    Chart run(Session session) {
        List<Row> rows;
        try {
            rows = session.query(sql());
        } catch (DatabaseException failure) {
            failure.rethrowUnlessRejected();
            // The chart's own SQL is sound, so the fault lies in the rows.
            if (session.bindFailure(sql()).isEmpty()) {
                return Chart.faulty(
                        chart,
                        "its rows could not be read. "
                                + failure.getMessage().lines().findFirst().orElse(""));
            }
            throw new WarehouseException(
                    chart.location(),
                    "the rows of the chart '" + chart.title() + "' cannot be read: "
                            + failure.getMessage().lines().findFirst().orElse(""),
                    "its where and order_by must be SQL over the columns of the table");
        }
        List<Row> kept = rows.subList(0, Math.min(rows.size(), chart.limit()));
        return repeatedPoint(kept)
                .map(
                        point -> Chart.faulty(
                                chart,
                                "there are several rows where " + point
                                        + "; add aggregate: sum (or avg, min, max), or tell the rows apart with series or where"))
                .orElseGet(() -> new Chart(chart, header(), columns, kept, rows.size() > kept.size(), "", false));
    }

    private List<String> header() {
        return named(Role.values());
    }

    private List<String> named(Role... roles) {
        return Stream.of(roles)
                .flatMap(role -> columns.getOrDefault(role, List.of()).stream())
                .distinct()
                .toList();
    }

    private String sql() {
        List<String> groups = named(Role.X, Role.SERIES);
        List<String> clauses = new ArrayList<>();
        clauses.add(header().stream()
                .map(name -> chart.aggregate().isEmpty() || groups.contains(name)
                        ? dialect.quote(name)
                        : "%s(%s) as %2$s"
                                .formatted(
                                        chart.aggregate().get().name().toLowerCase(Locale.ROOT), dialect.quote(name)))
                .collect(joining(", ", "select ", " from " + from)));
        chart.where().ifPresent(where -> clauses.add("where " + SqlText.nested(where)));
        if (chart.aggregate().isPresent()) {
            clauses.add("group by " + quoted(groups));
        }
        clauses.add("order by " + chart.orderBy().orElseGet(this::naturalOrder));
        // One more tells whether any were left out.
        clauses.add("limit " + (chart.limit() + 1));
        return String.join("\n", clauses);
    }

    private String naturalOrder() {
        return switch (chart.type()) {
            case BAR, LINE -> quoted(named(Role.X, Role.SERIES));
            case FUNNEL -> quoted(named(Role.Y)) + " desc";
            case TIMELINE -> quoted(named(Role.KEY, Role.FROM));
        };
    }

    private String quoted(List<String> names) {
        return names.stream().map(dialect::quote).collect(joining(", "));
    }

    // One of two rows for a point would be drawn, and the other lost.
    private Optional<String> repeatedPoint(List<Row> rows) {
        if (chart.type() == ChartDefinition.Type.TIMELINE) {
            return Optional.empty();
        }
        List<String> point = named(Role.X, Role.SERIES);
        List<Integer> positions = point.stream().map(header()::indexOf).toList();
        Set<List<String>> seen = new HashSet<>();
        for (Row row : rows) {
            List<String> values = positions.stream().map(row::text).toList();
            if (!seen.add(values)) {
                return Optional.of(String.join(", ", point) + " is " + String.join(", ", values));
            }
        }
        return Optional.empty();
    }
}
