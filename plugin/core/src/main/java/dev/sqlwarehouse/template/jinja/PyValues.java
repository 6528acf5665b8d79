package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.template.jinja.modules.PyDate;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Turns the project's own values into Python's, and back. */
public final class PyValues {
    private PyValues() {}

    public static Py of(Value value) {
        return of(value, text -> Py.of(text.text()));
    }

    /** {@code texts} gives the value of each text, which it may render. */
    public static Py of(Value value, Function<Value.Scalar, Py> texts) {
        if (value instanceof Mapping mapping) {
            var dict = new PyDict();
            mapping.entries().forEach((key, entry) -> dict.with(key, of(entry.value(), texts)));
            return dict;
        }
        if (value instanceof Value.Scalar scalar) {
            return switch (scalar.kind()) {
                case TEXT -> texts.apply(scalar);
                case BOOLEAN -> Py.of(Boolean.parseBoolean(scalar.text()));
                case NUMBER, REAL, DOUBLE -> PyNumber.parse(scalar.text()).orElseThrow();
                case DATED -> PyDate.parse(scalar.text());
            };
        }
        return value instanceof Value.Sequence list
                ? Py.list(list.items().stream().map(item -> of(item, texts)).toList())
                : Py.none();
    }

    public static Value toValue(Py value, Location location) {
        if (value instanceof PyDict dict) {
            Map<String, Mapping.Entry> entries = new LinkedHashMap<>();
            dict.entries()
                    .forEach((key, item) ->
                            entries.put(key.str(), new Mapping.Entry(location, toValue(item, location))));
            return new Mapping(location, entries);
        }
        if (value instanceof PySequence sequence) {
            return new Value.Sequence(
                    location,
                    sequence.items().stream()
                            .map(item -> toValue(item, location))
                            .toList());
        }
        if (value instanceof PyNumber number) {
            return new Value.Scalar(
                    location,
                    value.str().toLowerCase(Locale.ROOT),
                    number.isBool() ? Value.Kind.BOOLEAN : Value.Kind.NUMBER);
        }
        return value.isGiven()
                ? new Value.Scalar(location, value.str(), value instanceof PyDate ? Value.Kind.DATED : Value.Kind.TEXT)
                : new Value.Null(location);
    }
}
