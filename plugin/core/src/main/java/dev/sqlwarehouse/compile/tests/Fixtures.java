package dev.sqlwarehouse.compile.tests;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Writes a unit test's rows as a query. */
public record Fixtures(Dialect dialect) {
    /** {@code typed} gives the columns, where the rows are not a query already. */
    public String select(UnitTest.Fixture fixture, Supplier<List<Column>> typed) {
        if (fixture.sql().isPresent()) {
            return fixture.sql().get();
        }
        List<Column> columns = typed.get();
        return fixture.rows().isEmpty()
                ? dialect.noRows(columns)
                : fixture.rows().stream().map(row -> select(row, columns)).collect(joining("\nunion all "));
    }

    private String select(Mapping row, List<Column> columns) {
        Map<Column, String> values = new HashMap<>();
        for (String name : row.keys()) {
            Column column = column(columns, name, row.locationOf(name));
            if (row.text(name)
                    .filter(text -> !FixtureTypes.holding(text, column.type()).equals(column.type()))
                    .isPresent()) {
                throw row.invalid(
                        name,
                        "it would be rounded or cut as " + column.type().standardName()
                                + "; give a value that the real input could hold");
            }
            values.put(column, row.text(name).map(SqlText::literal).orElse("null"));
        }
        return columns.stream()
                .map(column -> dialect.cast(values.getOrDefault(column, "null"), roomy(column.type())) + " as "
                        + dialect.name(column))
                .collect(joining(", ", "select ", ""));
    }

    /** A cast to a short text would cut what the test says. */
    public static SqlType roomy(SqlType type) {
        return type instanceof SqlType.Text ? SqlType.TEXT : type;
    }

    public static Column column(List<Column> columns, String name, Location location) {
        return Column.find(columns, name)
                .orElseThrow(() -> new WarehouseException(
                        location,
                        "there is no column '" + name + "' here",
                        Spelling.suggest(name, Column.names(columns), "remove it")));
    }
}
