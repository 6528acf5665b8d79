package dev.sqlwarehouse.dbt.context;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.dbt.project.Notes;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.template.WarehouseFunctions;
import dev.sqlwarehouse.template.WarehouseReader;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.modules.Itertools;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import dev.sqlwarehouse.template.jinja.python.PyText;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a query's rows, with the members of the agate table that dbt gives. */
record ResultTable(List<String> names, List<Py> rows, Notes notes) implements PyObject {
    static ResultTable of(WarehouseReader.Result result, Notes notes) {
        List<String> names = Column.names(result.columns());
        return new ResultTable(
                names,
                result.rows().stream()
                        .<Py>map(row -> new Series(
                                "",
                                names,
                                IntStream.range(0, names.size())
                                        .mapToObj(place -> cell(
                                                row.cells().get(place),
                                                result.columns().get(place).type()))
                                        .toList()))
                        .toList(),
                notes);
    }

    /** A number is an int or a Decimal, even from a floating-point column. */
    private static Py cell(@Nullable String text, SqlType type) {
        Value value = WarehouseFunctions.valueOf(text, type);
        if (value instanceof Value.Scalar scalar && scalar.kind().isNumber() && !(type instanceof SqlType.Whole)) {
            return PyNumber.of(new BigDecimal(
                    type instanceof SqlType.Floating
                            ? PyNumber.of(Double.valueOf(scalar.text())).str()
                            : scalar.text()));
        }
        return PyValues.of(value);
    }

    /** Returns the rows as plain tuples. */
    Py data() {
        return Py.list(rows.stream().map(row -> Py.tuple(row.iterate())).toList());
    }

    @Override
    public String type() {
        return "Table";
    }

    @Override
    public boolean isTrue() {
        return !rows.isEmpty();
    }

    @Override
    public Optional<List<Py>> elements() {
        return Optional.of(rows);
    }

    @Override
    public Optional<Py> item(Py key) {
        return PySequence.place(key, rows.size()).map(rows::get);
    }

    @Override
    public Optional<Py> attribute(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "rows" -> new Series("", List.of(), rows);
                    case "column_names" -> Py.tuple(Py.texts(names).items());
                    case "columns" ->
                        new Series(
                                "",
                                names,
                                IntStream.range(0, names.size())
                                        .<Py>mapToObj(place -> new Series(
                                                names.get(place),
                                                List.of(),
                                                rows.stream()
                                                        .map(row ->
                                                                row.iterate().get(place))
                                                        .toList()))
                                        .toList());
                    case "print_table" ->
                        Py.function(name, args -> {
                            notes.log()
                                    .info(Stream.concat(
                                                    Stream.of(names.stream()),
                                                    rows.stream()
                                                            .map(row -> row.iterate().stream()
                                                                    .map(cell -> cell.isGiven() ? cell.str() : "")))
                                            .map(cells -> cells.collect(joining(" | ", "| ", " |")))
                                            .collect(joining("\n")));
                            return Py.none();
                        });
                    default -> null;
                });
    }

    /** Represents a row, a column or a list of either. Its values are reached by place, and by name where it has {@code keys}. */
    private record Series(String name, List<String> keys, List<Py> values) implements PyObject {
        @Override
        public String type() {
            return "Series";
        }

        @Override
        public String repr() {
            return Py.tuple(values).repr();
        }

        @Override
        public boolean isTrue() {
            return !values.isEmpty();
        }

        @Override
        public Optional<List<Py>> elements() {
            return Optional.of(values);
        }

        @Override
        public Optional<Py> item(Py key) {
            return (key instanceof PyText text
                            ? Optional.of(keys.indexOf(text.text())).filter(place -> place >= 0)
                            : PySequence.place(key, values.size()))
                    .map(values::get);
        }

        private List<Py> pairs() {
            return Itertools.zip(List.of(Py.texts(keys), Py.list(values)), Optional.empty());
        }

        @Override
        public Optional<Py> attribute(String member) {
            return Optional.ofNullable(
                    switch (member) {
                        case "name" -> name.isEmpty() ? null : Py.of(name);
                        case "values" -> Py.function(member, args -> Py.tuple(values));
                        case "values_distinct" -> Py.function(member, args -> Py.tuple(new LinkedHashSet<>(values)));
                        case "values_without_nulls" ->
                            Py.function(
                                    member,
                                    args -> Py.tuple(
                                            values.stream().filter(Py::isGiven).toList()));
                        case "keys" ->
                            Py.function(member, args -> Py.tuple(Py.texts(keys).items()));
                        case "items" -> Py.function(member, args -> Py.tuple(pairs()));
                        case "dict" -> Py.function(member, args -> PyDict.of(Args.of(Py.list(pairs()))));
                        case "get" ->
                            Py.function(
                                    member,
                                    args -> item(args.required(0, "key"))
                                            .or(() -> args.get(1, "default"))
                                            .orElse(Py.none()));
                        default -> null;
                    });
        }
    }
}
