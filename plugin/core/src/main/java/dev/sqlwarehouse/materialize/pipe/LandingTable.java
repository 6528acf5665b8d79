package dev.sqlwarehouse.materialize.pipe;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.schema.SchemaEvolution;
import dev.sqlwarehouse.sql.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gives a pipe's table the columns that are declared for it. It drops no column and alters no value. */
public final class LandingTable {
    private LandingTable() {}

    public static Plan plan(BuildTarget target, List<Column> declared) {
        Dialect dialect = target.dialect();
        if (!target.holdsTable()) {
            return target.replaceWith(target.staging().stageReplacement(dialect.noRows(declared)));
        }
        List<Column> stored = target.storedColumns();
        List<Column> missing = declared.stream()
                .filter(column -> Column.find(stored, column.name()).isEmpty())
                .toList();
        Map<Column, String> converted = new HashMap<>();
        for (Column column : stored) {
            Column.find(declared, column.name())
                    .flatMap(wanted -> ColumnConversion.of(target, column, wanted))
                    .ifPresent(conversion -> converted.put(column, conversion.values()));
        }
        String rows = Stream.concat(
                        stored.stream()
                                .map(column -> converted.getOrDefault(column, dialect.name(column)) + " as "
                                        + dialect.name(column)),
                        missing.stream()
                                .map(column -> dialect.cast("null", column.type()) + " as " + dialect.name(column)))
                .collect(joining(", ", "select ", " from " + target.sql() + " as t"));
        if (!converted.isEmpty()) {
            List<String> changes = stored.stream()
                    .filter(converted::containsKey)
                    .map(column -> "converted " + column.name())
                    .toList();
            return target.replaceWith(SchemaEvolution.rewritten(target, rows, changes));
        }
        return Plan.of(
                missing.isEmpty()
                        ? List.of()
                        : List.of(new Step.AddColumns(
                                target.relation(), missing, target.existing().orElseThrow())),
                "(" + rows + ")",
                0);
    }
}
