package dev.sqlwarehouse.materialize.pipe;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Widening;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives a pipe's table the columns that are declared for it. It only ever adds and widens. */
public final class LandingTable {
    private LandingTable() {}

    public static Plan plan(BuildTarget target, List<Column> declared) {
        Dialect dialect = target.dialect();
        if (!target.holdsTable()) {
            return target.replaceWith(target.bench().stageReplacement(dialect.noRows(declared)));
        }
        List<Column> stored = target.storedColumns();
        List<Column> missing = declared.stream()
                .filter(column -> Column.find(stored, column.name()).isEmpty())
                .toList();
        List<Column> widened = stored.stream()
                .map(column -> widened(column, declared, dialect))
                .toList();
        String rows = Stream.concat(
                        IntStream.range(0, stored.size())
                                .mapToObj(index -> dialect.convert(
                                                dialect.name(stored.get(index)),
                                                stored.get(index).type(),
                                                widened.get(index).type())
                                        + " as " + dialect.name(stored.get(index))),
                        missing.stream()
                                .map(column -> dialect.cast("null", column.type()) + " as " + dialect.name(column)))
                .collect(joining(", ", "select ", " from " + target.sql() + " as t"));
        if (!widened.equals(stored)) {
            return target.replaceWith(target.bench().stageReplacement(rows));
        }
        return Plan.of(
                missing.isEmpty()
                        ? List.of()
                        : List.of(new Step.AddColumns(
                                target.relation(), missing, target.existing().orElseThrow())),
                "(" + rows + ")",
                0);
    }

    private static Column widened(Column stored, List<Column> declared, Dialect dialect) {
        return Column.find(declared, stored.name())
                .flatMap(wanted -> Widening.common(stored.type(), wanted.type(), dialect.widestDecimal()))
                .filter(type -> !type.equals(stored.type()))
                .map(type -> new Column(stored.name(), dialect.parseType(dialect.type(type))))
                .orElse(stored);
    }
}
