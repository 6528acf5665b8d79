package dev.sqlwarehouse.compile.tests;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Provides the generic tests that need no macro. Each yields a query for bad rows. */
public record BuiltInTests(Dialect dialect) {
    private static final Map<String, Keys> ARGUMENTS = Map.ofEntries(
            taking("unique"),
            taking("not_null"),
            taking(
                    "accepted_values",
                    Key.texts("values", "The values that are accepted"),
                    Key.flag("quote", "false takes the values as SQL")),
            taking("relationships", Key.text("to", "The other table, as ref('NAME')"), Key.text("field", "Its column")),
            taking(
                    "unique_combination_of_columns",
                    Key.texts("combination_of_columns", "The columns that are unique together"),
                    Key.flag("quote_columns", "Whether their names are quoted")),
            taking(
                    "accepted_range",
                    Key.text("min_value", "The least value, as SQL"),
                    Key.text("max_value", "The greatest value, as SQL"),
                    Key.flag("inclusive", "Whether the bounds themselves are accepted; true by default")),
            taking("expression_is_true", Key.text("expression", "SQL; on a column, it follows the column's name")),
            taking(
                    DataTest.ROW_COUNT_DROP,
                    Key.of(
                            "max_percent",
                            Shape.Plain.PERCENTAGE,
                            "The share of rows that may go between two builds; 10 by default")));

    private static Map.Entry<String, Keys> taking(String test, Key... own) {
        Key column = Key.text("column_name", "The column, where the test is not declared under one");
        return Map.entry(test, Keys.of("the test " + test, column).and(own));
    }

    public static Set<String> names() {
        return ARGUMENTS.keySet();
    }

    static Keys arguments(String test) {
        return requireNonNull(ARGUMENTS.get(test));
    }

    /** A lower-case name is quoted, since it may be a keyword; one in mixed case is left for the engine to fold. */
    String columnSql(String name, boolean quoted) {
        return !quoted && !name.equals(name.toLowerCase(Locale.ROOT)) && name.matches("[A-Za-z_]\\w*")
                ? name
                : dialect.quote(name);
    }

    /** The arguments include {@code column_name} where the test is declared on a column. */
    String query(String test, String model, Mapping arguments) {
        arguments(test).check(arguments);
        return switch (test) {
            case "unique" -> duplicates(model + " where " + column(arguments) + " is not null", column(arguments));
            case "not_null" -> "select * from " + model + " where " + column(arguments) + " is null";
            case "accepted_values" -> acceptedValues(model, arguments);
            case "relationships" -> relationships(model, arguments);
            case "unique_combination_of_columns" -> duplicates(model, combination(arguments));
            case DataTest.ROW_COUNT_DROP ->
                "select count(*) as row_count, "
                        + arguments
                                .percentage("max_percent")
                                .orElse(BigDecimal.TEN)
                                .toPlainString() + " as max_percent from " + model;
            case "accepted_range" -> acceptedRange(model, arguments);
            default ->
                "select * from " + model + " where not ("
                        + arguments.text("column_name").map(name -> name + " ").orElse("")
                        + arguments.requiredText("expression") + ")";
        };
    }

    private static String column(Mapping arguments) {
        return arguments
                .text("column_name")
                .orElseThrow(() -> new WarehouseException(
                        arguments.location(),
                        "this test needs a column",
                        "declare it under a column, or give it a column_name"));
    }

    private static String duplicates(String from, String columns) {
        return "select " + columns + ", count(*) as n_records from " + from + " group by " + columns
                + " having count(*) > 1";
    }

    private String combination(Mapping arguments) {
        boolean quoted = arguments.flag("quote_columns").orElse(false);
        return nonEmpty(arguments, "combination_of_columns").stream()
                .map(name -> columnSql(name, quoted))
                .collect(joining(", "));
    }

    private String acceptedValues(String model, Mapping arguments) {
        String column = column(arguments);
        List<String> values = nonEmpty(arguments, "values");
        String accepted = arguments.flag("quote").orElse(true)
                ? dialect.isAnyOf(column, values)
                : column + " in (" + String.join(", ", values) + ")";
        return "select " + column + ", count(*) as n_records from " + model + " where not (" + accepted + ") group by "
                + column;
    }

    private String relationships(String model, Mapping arguments) {
        String field = arguments.requiredText("field");
        return """
                select from_field as missing_value from (select %s as from_field from %s) as child
                where from_field is not null and not exists (
                  select 1 from (select %s as to_field from %s) as parent where parent.to_field = child.from_field)""".formatted(
                        column(arguments),
                        model,
                        field.matches("\\w+") ? columnSql(field, false) : field,
                        arguments.requiredText("to"));
    }

    private static String acceptedRange(String model, Mapping arguments) {
        String orEqual = arguments.flag("inclusive").orElse(true) ? " " : "= ";
        List<String> outside = Stream.concat(
                        arguments.text("min_value").map(least -> column(arguments) + " <" + orEqual + least).stream(),
                        arguments.text("max_value").map(most -> column(arguments) + " >" + orEqual + most).stream())
                .toList();
        if (outside.isEmpty()) {
            throw new WarehouseException(
                    arguments.location(), "accepted_range has no bound", "give min_value, max_value or both");
        }
        return "select * from " + model + " where " + String.join(" or ", outside);
    }

    // No test looks at NULLs, so a null in a list says nothing.
    private static List<String> nonEmpty(Mapping arguments, String key) {
        List<String> texts = arguments.list(key).stream()
                .filter(item -> !(item instanceof Value.Null))
                .map(item -> item.asText(key))
                .toList();
        if (texts.isEmpty()) {
            throw arguments.missing(key);
        }
        return texts;
    }
}
