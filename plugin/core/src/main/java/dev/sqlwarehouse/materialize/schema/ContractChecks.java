package dev.sqlwarehouse.materialize.schema;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Holds a model to the columns and types that it declares. */
public final class ContractChecks {
    private ContractChecks() {}

    public static void enforce(BuildTarget target, String rows) {
        List<ColumnDefinition> declared = target.node().storage().contract().columns();
        if (declared.isEmpty()) {
            return;
        }
        List<Column> actual = new ArrayList<>(target.staging().describe("select * from " + rows + " as t"));
        var problems = new Problems();
        for (ColumnDefinition column : declared) {
            Optional<Column> found = Column.find(actual, column.name());
            found.ifPresent(actual::remove);
            String type = column.dataType().orElseThrow();
            if (found.isEmpty()) {
                problems.add(
                        column.location(),
                        "the contract has a column '" + column.name() + "', and the model has none",
                        "select it");
            } else if (!satisfies(target, found.get().type(), SqlType.parse(type))
                    && !satisfies(target, found.get().type(), target.dialect().parseType(type))) {
                problems.add(
                        column.location(),
                        "the contract says that '%s' is %s, and it is %s"
                                .formatted(
                                        column.name(), type, found.get().type().standardName()),
                        "cast it in the model, or change the contract");
            }
        }
        actual.forEach(column -> problems.add(
                target.node().info().location(),
                "the column '" + column.name() + "' is not in the contract",
                "declare it, or leave it out"));
        problems.throwIfAny();
    }

    // As in dbt, lengths and precisions of text and time do not count, since engines do not all keep them.
    private static boolean satisfies(BuildTarget target, SqlType actual, SqlType declared) {
        if (declared instanceof SqlType.Decimal bound) {
            return actual instanceof SqlType.Decimal
                    && Widening.common(bound, actual, SqlType.UNBOUNDED).equals(Optional.of(declared));
        }
        if (declared instanceof SqlType.Timestamp wanted) {
            return actual instanceof SqlType.Timestamp given && given.zoned() == wanted.zoned();
        }
        if (declared instanceof SqlType.Other) {
            declared = target.staging()
                    .describe(target.dialect().noRows(List.of(new Column("c", declared))))
                    .get(0)
                    .type();
        }
        return declared instanceof SqlType.Text
                ? actual instanceof SqlType.Text
                : withoutLength(target, actual).equals(withoutLength(target, declared));
    }

    private static String withoutLength(BuildTarget target, SqlType type) {
        return target.dialect()
                .type(type)
                .replaceFirst(
                        "^(_?(?:bpchar|varchar|char|time|timetz|interval|timestamp|timestamptz))\\(\\d+\\)", "$1");
    }
}
