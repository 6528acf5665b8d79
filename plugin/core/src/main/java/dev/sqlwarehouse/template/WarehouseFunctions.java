package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Provides the functions that hand a template the warehouse's columns and values. */
public record WarehouseFunctions(Dialect dialect) {
    /** Lists the functions whose results a unit test can fix. */
    public static final List<String> OVERRIDABLE =
            List.of("columns", "query", "column_values", "sql.star", "sql.union", "sql.unpivot");

    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
    private static final Pattern FLOATING = Pattern.compile(NUMBER + "([eE][-+]?\\d+)?");
    private static final Pattern DATED = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( [\\d:.]+(\\+00:00)?)?");

    Map<String, Binding> all() {
        return Map.of(
                "columns", reading("columns(relation)", this::columns),
                "query",
                        new Binding.Callable(
                                "query(sql)",
                                call -> call.warehouse()
                                        .overrideOf("query")
                                        .<Binding>map(Binding.Data::new)
                                        .orElseGet(() -> new Binding.Rows(query(call)))),
                "column_values", reading("column_values(relation, column)", this::columnValues));
    }

    /** Returns a function that gives way to a unit test's override. */
    static Binding reading(String signature, Function<Call, Value> body) {
        return new Binding.Callable(
                signature,
                call -> new Binding.Data(
                        call.warehouse().overrideOf(call.function()).orElseGet(() -> body.apply(call))));
    }

    private Value columns(Call call) {
        return list(call.warehouse().columns(call.text(0)).stream()
                .map(column -> Mapping.empty(Location.NONE)
                        .with("name", Value.Scalar.ofText(Location.NONE, column.name()))
                        .with("type", Value.Scalar.ofText(Location.NONE, dialect.type(column.type())))));
    }

    private static List<Mapping> query(Call call) {
        WarehouseReader.Result result = call.warehouse().query(call.text(0));
        List<String> names = Column.names(result.columns());
        names.stream().filter(name -> Collections.frequency(names, name) > 1).forEach(name -> {
            throw new WarehouseException(
                    "a template's query has two columns named '" + name + "'", "give each its own name with AS");
        });
        return result.rows().stream()
                .map(row -> {
                    Map<String, Mapping.Entry> cells = new LinkedHashMap<>();
                    for (int index = 0; index < names.size(); index++) {
                        cells.put(
                                names.get(index),
                                new Mapping.Entry(
                                        Location.NONE,
                                        valueOf(
                                                row.cells().get(index),
                                                result.columns().get(index).type())));
                    }
                    return new Mapping(Location.NONE, cells);
                })
                .toList();
    }

    // Sorted here, since engines order text by different collations.
    private Value columnValues(Call call) {
        String column = Column.find(call.warehouse().columns(call.text(0)), call.text(1))
                .map(dialect::name)
                .orElse(call.text(1));
        WarehouseReader.Result result = call.warehouse()
                .query("select distinct %1$s from %2$s where (%1$s) is not null".formatted(column, call.text(0)));
        return list(result.rows().stream()
                .map(row -> (Value.Scalar)
                        valueOf(row.text(0), result.columns().get(0).type()))
                .sorted(Comparator.comparing(Value.Scalar::kind)
                        .thenComparing(
                                value -> value.kind().isNumber() ? new BigDecimal(value.text()) : BigDecimal.ZERO)
                        .thenComparing(Value.Scalar::text)));
    }

    /** Converts a cell of a query's result. */
    public static Value valueOf(@Nullable String cell, SqlType type) {
        if (cell == null) {
            return new Value.Null(Location.NONE);
        }
        Value.Kind kind = Value.Kind.TEXT;
        if (type instanceof SqlType.Bool) {
            kind = Value.Kind.BOOLEAN;
        } else if (type instanceof SqlType.Floating floating
                && FLOATING.matcher(cell).matches()) {
            kind = floating.bits() == Float.SIZE ? Value.Kind.REAL : Value.Kind.DOUBLE;
        } else if (Widening.isNumber(type) && NUMBER.matcher(cell).matches()) {
            kind = Value.Kind.NUMBER;
        } else if (Widening.isTemporal(type) && DATED.matcher(cell).matches()) {
            kind = Value.Kind.DATED;
        }
        return new Value.Scalar(Location.NONE, cell, kind);
    }

    private static Value list(Stream<? extends Value> items) {
        return new Value.Sequence(Location.NONE, items.<Value>map(item -> item).toList());
    }
}
