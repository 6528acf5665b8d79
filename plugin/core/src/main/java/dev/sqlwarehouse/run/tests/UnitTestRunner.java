package dev.sqlwarehouse.run.tests;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.compile.tests.FixtureTypes;
import dev.sqlwarehouse.compile.tests.Fixtures;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.run.Outcome;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a model's SQL on given rows, and compares the result with the expected ones, in any order. */
public record UnitTestRunner(Session session, Manifest manifest, Function<String, List<Column>> describe) {
    private static final MathContext FLOAT_DIGITS = new MathContext(12);
    private static final int MOST_SHOWN = 40;

    public Outcome run(UnitTest test) {
        var fixtures = new Fixtures(session.dialect());
        Map<String, String> streams = new HashMap<>();
        ((Model) manifest.node(test.modelId()))
                .streams()
                .forEach(stream -> streams.put(
                        stream.id(), SqlText.nested(Planning.shapeOf(manifest, stream, session.dialect()))));
        String given = test.givens().stream()
                .map(input -> input.cte() + " as "
                        + SqlText.nested(fixtures.select(
                                input.rows(), () -> describe.apply(input.shape().fill(streams)))))
                .collect(joining(",\n"));
        String actual = (given.isEmpty() ? "" : "with " + given + "\n") + "select * from "
                + SqlText.nested(test.query().text()) + " as actual";
        List<Column> all = session.describe(actual);
        UnitTest.Fixture expected = test.expected();
        List<String> named = expected.sql()
                .map(sql -> Column.names(session.describe(sql)))
                .orElseGet(() -> expected.rows().stream()
                        .flatMap(row -> row.keys().stream())
                        .distinct()
                        .toList());
        List<Column> compared = named.isEmpty()
                ? all
                : named.stream()
                        .map(name -> comparedAs(Fixtures.column(all, name, expected.location()), expected))
                        .toList();
        List<Row> missing = read(fixtures.select(expected, () -> compared), compared);
        List<Row> unexpected = new ArrayList<>();
        read(actual, compared).stream().filter(row -> !missing.remove(row)).forEach(unexpected::add);
        return missing.isEmpty() && unexpected.isEmpty()
                ? Outcome.of(Status.PASS, "", "")
                : difference(test, compared, missing, unexpected);
    }

    /** Returns the column in a type that also holds what is expected of it, so that an expectation is never rounded until it passes. */
    private Column comparedAs(Column actual, UnitTest.Fixture expected) {
        SqlType type = actual.type();
        if (expected.sql().isPresent()) {
            SqlType given = Fixtures.column(session.describe(expected.sql().get()), actual.name(), expected.location())
                    .type();
            boolean exactAgainstFloat =
                    given instanceof SqlType.Floating && Widening.isNumber(type) && !(type instanceof SqlType.Floating);
            type = exactAgainstFloat
                    ? SqlType.DOUBLE
                    : type instanceof SqlType.Floating
                            ? type
                            : Widening.common(type, given, session.dialect().widestDecimal())
                                    .orElse(type);
        }
        for (Mapping row : expected.rows()) {
            for (String name : row.keys()) {
                if (name.equalsIgnoreCase(actual.name()) && row.text(name).isPresent()) {
                    type = FixtureTypes.holding(row.text(name).get(), type);
                }
            }
        }
        return new Column(actual.name(), type);
    }

    private List<Row> read(String query, List<Column> columns) {
        String values = columns.stream()
                .map(column -> session.dialect().cast(session.dialect().name(column), Fixtures.roomy(column.type())))
                .collect(joining(", "));
        List<Row> rows = new ArrayList<>();
        for (Row row : session.query("select " + values + " from " + SqlText.nested(query) + " as r")) {
            List<@Nullable String> cells = new ArrayList<>(row.cells());
            for (int index = 0; index < cells.size(); index++) {
                cells.set(index, comparable(cells.get(index), columns.get(index).type()));
            }
            rows.add(new Row(cells));
        }
        return rows;
    }

    private static @Nullable String comparable(@Nullable String cell, SqlType type) {
        if (cell == null || !Widening.isNumber(type) || !cell.matches("-?[\\d.]+")) {
            return cell;
        }
        var number = new BigDecimal(cell);
        return (type instanceof SqlType.Floating ? number.round(FLOAT_DIGITS) : number)
                .stripTrailingZeros()
                .toPlainString();
    }

    private static Outcome difference(UnitTest test, List<Column> compared, List<Row> missing, List<Row> unexpected) {
        List<Row> rows = Stream.concat(
                        missing.stream().map(row -> marked("- expected", row)),
                        unexpected.stream().map(row -> marked("+ actual", row)))
                .sorted(Comparator.comparing(row -> row.text(1)))
                .limit(MOST_SHOWN)
                .toList();
        String cause = "the unit test %s lacks %s and has %s:"
                .formatted(
                        test.name(),
                        Spelling.count(missing.size(), "expected row"),
                        Spelling.count(unexpected.size(), "other"));
        return new Outcome(
                Status.FAIL,
                OptionalLong.of(missing.size() + unexpected.size()),
                "",
                new Problem(test.info().location(), cause, "").toString(),
                Optional.of(new Outcome.Sample(
                        Stream.concat(Stream.of(new Column("", SqlType.TEXT)), compared.stream())
                                .toList(),
                        rows)));
    }

    private static Row marked(String mark, Row row) {
        List<@Nullable String> cells = new ArrayList<>(row.cells());
        cells.add(0, mark);
        return new Row(cells);
    }
}
