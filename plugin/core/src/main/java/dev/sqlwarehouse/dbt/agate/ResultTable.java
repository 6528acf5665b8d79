package dev.sqlwarehouse.dbt.agate;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.template.WarehouseFunctions;
import dev.sqlwarehouse.template.WarehouseReader;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.modules.Itertools;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Operators;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import dev.sqlwarehouse.template.jinja.python.PyText;
import dev.sqlwarehouse.template.jinja.python.Unsupported;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a query's rows, with the members of an agate table. {@code log} takes what it prints. */
public record ResultTable(List<Column> columns, List<Py> rows, Log log) implements PyObject {
    static final Comparator<Py> NULLS_LAST = (one, other) -> one.isGiven() && other.isGiven()
            ? Operators.compare(one, other)
            : Boolean.compare(other.isGiven(), one.isGiven());

    private static final Set<String> METHODS = Set.of(
            "rename", "select", "exclude", "where", "find", "order_by", "limit", "distinct", "group_by", "print_table");

    public static ResultTable of(WarehouseReader.Result result, Log log) {
        List<Column> columns = result.columns();
        return holding(
                columns,
                result.rows().stream()
                        .map(row -> IntStream.range(0, columns.size())
                                .mapToObj(place -> cell(
                                        row.cells().get(place),
                                        columns.get(place).type()))
                                .toList()),
                log);
    }

    private static ResultTable holding(List<Column> columns, Stream<List<Py>> cells, Log log) {
        List<String> names = Column.names(columns);
        return new ResultTable(
                columns, cells.<Py>map(row -> new Series(names, row)).toList(), log);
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
    public Py data() {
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
        List<String> names = Column.names(columns);
        return Optional.ofNullable(
                switch (name) {
                    case "rows" -> new Series(List.of(), rows);
                    case "row_names" -> Py.none();
                    case "column_names" -> Py.tuple(Py.texts(names).items());
                    case "column_types" ->
                        Py.tuple(columns.stream().map(ResultTable::typeOf).toList());
                    case "columns" ->
                        new Series(
                                names,
                                IntStream.range(0, names.size())
                                        .<Py>mapToObj(place -> new Series(
                                                List.of(),
                                                rows.stream()
                                                        .map(row ->
                                                                row.iterate().get(place))
                                                        .toList(),
                                                Map.of(
                                                        "name",
                                                        Py.of(names.get(place)),
                                                        "index",
                                                        Py.of(place),
                                                        "data_type",
                                                        typeOf(columns.get(place)))))
                                        .toList());
                    default -> METHODS.contains(name) ? Py.function(name, this::method) : null;
                });
    }

    /** Templates tell agate's types apart by how they print. */
    private static Py typeOf(Column column) {
        SqlType type = column.type();
        String name = type instanceof SqlType.Whole
                ? "dbt_common.clients.agate_helper.Integer"
                : "agate.data_types."
                        + (type instanceof SqlType.Decimal || type instanceof SqlType.Floating
                                ? "number.Number"
                                : type.equals(SqlType.BOOLEAN)
                                        ? "boolean.Boolean"
                                        : type.equals(SqlType.DATE)
                                                ? "date.Date"
                                                : type instanceof SqlType.Timestamp
                                                        ? "date_time.DateTime"
                                                        : "text.Text");
        return PyObject.of(name + " object", member -> null);
    }

    private Py method(Args args) {
        return switch (args.function()) {
            case "rename" -> renamed(args);
            case "select" -> only(placesOf(args.required(0, "key")));
            case "exclude" -> {
                List<Integer> excluded = placesOf(args.required(0, "key"));
                yield only(IntStream.range(0, columns.size())
                        .boxed()
                        .filter(place -> !excluded.contains(place))
                        .toList());
            }
            case "where" ->
                with(rows.stream()
                        .filter(row ->
                                args.required(0, "test").call(Args.of(row)).isTrue())
                        .toList());
            case "find" ->
                method(args.to("where")).iterate().stream().findFirst().orElse(Py.none());
            case "limit" -> limited(args);
            case "order_by" -> {
                Comparator<Py> order = placesOf(args.required(0, "key")).stream()
                        .map(place ->
                                Comparator.comparing((Py row) -> row.iterate().get(place), NULLS_LAST))
                        .reduce(Comparator.comparingInt(row -> 0), Comparator::thenComparing);
                yield with(rows.stream()
                        .sorted(args.flag(1, "reverse", false) ? order.reversed() : order)
                        .toList());
            }
            case "distinct" ->
                with(groups(args.given(0, "key").orElse(dot("column_names"))).values().stream()
                        .map(group -> group.get(0))
                        .toList());
            case "group_by" -> {
                Map<List<Py>, List<Py>> groups = groups(args.required(0, "key"));
                yield new TableSet(
                        groups.keySet().stream().map(key -> key.get(0)).toList(),
                        groups.values().stream().<Py>map(this::with).toList());
            }
            default -> {
                log.info(Stream.concat(
                                Stream.of(Column.names(columns).stream()),
                                rows.stream()
                                        .map(row ->
                                                row.iterate().stream().map(cell -> cell.isGiven() ? cell.str() : "")))
                        .map(cells -> cells.collect(joining(" | ", "| ", " |")))
                        .collect(joining("\n")));
                yield Py.none();
            }
        };
    }

    private ResultTable with(List<Py> others) {
        return new ResultTable(columns, others, log);
    }

    private List<Integer> placesOf(Py key) {
        List<String> names = Column.names(columns);
        return (key instanceof PyText ? List.of(key) : key.iterate())
                .stream()
                        .map(name -> {
                            if (!names.contains(name.str())) {
                                throw Py.error("the table has no column " + name.repr());
                            }
                            return names.indexOf(name.str());
                        })
                        .toList();
    }

    private ResultTable only(List<Integer> places) {
        return holding(
                places.stream().map(columns::get).toList(),
                rows.stream().map(row -> places.stream().map(row.iterate()::get).toList()),
                log);
    }

    private Map<List<Py>, List<Py>> groups(Py key) {
        List<Integer> places = placesOf(key);
        return rows.stream()
                .collect(groupingBy(
                        row -> places.stream().map(row.iterate()::get).toList(),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }

    private ResultTable limited(Args args) {
        boolean hasStart = args.given(1, "stop").isPresent();
        int start = hasStart ? args.whole(0, "start_or_stop", 0) : 0;
        int stop = hasStart ? args.whole(1, "stop") : args.whole(0, "start_or_stop", rows.size());
        int step = args.whole(2, "step", 1);
        if (start < 0 || stop < 0 || step < 1) {
            throw new Unsupported("limit, counted from the end,").refusal();
        }
        return with(IntStream.iterate(start, place -> place < Math.min(stop, rows.size()), place -> place + step)
                .mapToObj(rows::get)
                .toList());
    }

    private ResultTable renamed(Args args) {
        if (args.flag(2, "slug_columns", false)) {
            throw new Unsupported("slug_columns").refusal();
        }
        Py names = args.given(0, "column_names").orElse(new PyDict());
        return holding(
                IntStream.range(0, columns.size())
                        .mapToObj(place -> {
                            Column column = columns.get(place);
                            return new Column(
                                    names.item(names instanceof PyDict ? Py.of(column.name()) : Py.of(place))
                                            .map(Py::str)
                                            .orElse(column.name()),
                                    column.type());
                        })
                        .toList(),
                rows.stream().map(Py::iterate),
                log);
    }

    /** Holds the tables that {@code group_by} gives. A loop takes the tables, and not their keys. */
    private record TableSet(List<Py> keys, List<Py> tables) implements PyObject {
        @Override
        public String type() {
            return "TableSet";
        }

        @Override
        public boolean isTrue() {
            return !tables.isEmpty();
        }

        @Override
        public Optional<List<Py>> elements() {
            return Optional.of(tables);
        }

        private PyDict byKey() {
            return PyDict.of(
                    Args.of(Py.list(Itertools.zip(List.of(Py.list(keys), Py.list(tables)), Optional.empty()))));
        }

        @Override
        public Optional<Py> item(Py key) {
            return key instanceof PyNumber ? Py.list(tables).item(key) : byKey().item(key);
        }

        @Override
        public Optional<Py> attribute(String name) {
            return switch (name) {
                case "keys", "values", "items" ->
                    Optional.of(Py.function(
                            name, args -> Py.tuple(byKey().dot(name).call(args).iterate())));
                case "get" -> byKey().attribute(name);
                case "dict" -> byKey().attribute("copy");
                default -> Optional.empty();
            };
        }
    }
}
