package dev.sqlwarehouse.dbt.agate;

import dev.sqlwarehouse.template.jinja.modules.Itertools;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import dev.sqlwarehouse.template.jinja.python.PyText;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Represents a row, a column or a list of either. Its values are reached by place, and by name where it has {@code keys}. */
record Series(List<String> keys, List<Py> values, Map<String, Py> fields) implements PyObject {
    Series(List<String> keys, List<Py> values) {
        this(keys, values, Map.of());
    }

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
                    case "values" -> Py.function(member, args -> Py.tuple(values));
                    case "values_distinct" -> Py.function(member, args -> Py.tuple(new LinkedHashSet<>(values)));
                    case "values_without_nulls" ->
                        Py.function(
                                member,
                                args -> Py.tuple(
                                        values.stream().filter(Py::isGiven).toList()));
                    case "values_sorted" ->
                        Py.function(
                                member,
                                args -> Py.list(values.stream()
                                        .sorted(ResultTable.NULLS_LAST)
                                        .toList()));
                    case "values_without_nulls_sorted" ->
                        Py.function(
                                member,
                                args -> Py.list(values.stream()
                                        .filter(Py::isGiven)
                                        .sorted(ResultTable.NULLS_LAST)
                                        .toList()));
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
                    case "count", "index" ->
                        fields.containsKey(member)
                                ? fields.get(member)
                                : keys.contains(member)
                                        ? null
                                        : Py.tuple(values).dot(member);
                    default -> fields.get(member);
                });
    }
}
