package dev.sqlwarehouse.project.value;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Represents a value from YAML, from {@code <@config/>} or from the command line. */
public sealed interface Value permits Value.Scalar, Value.Null, Value.Sequence, Mapping {
    Location location();

    /** Says what a scalar means to a template. */
    enum Kind {
        TEXT,
        NUMBER,
        BOOLEAN,
        /** It is a date or a timestamp from the warehouse, as text with every digit. */
        DATED,
        /** It is a number from a single-precision column. No decimal equals it, so SQL must be told its type. */
        REAL,
        /** It is a number from a double-precision column. */
        DOUBLE;

        public boolean isNumber() {
            return this == NUMBER || this == REAL || this == DOUBLE;
        }
    }

    /** Holds a single value, kept as it was written. */
    record Scalar(Location location, String text, Kind kind) implements Value {
        private static final Pattern CANONICAL_NUMBER = Pattern.compile("0|-?[1-9]\\d*|-?(0|[1-9]\\d*)\\.\\d*[1-9]");

        public static Scalar ofText(Location location, String text) {
            return new Scalar(location, text, Kind.TEXT);
        }

        /** Infers a number or boolean only where it prints back the same, so 007 and 1.10 stay text. */
        public static Scalar inferred(Location location, String text) {
            if (text.equals("true") || text.equals("false")) {
                return new Scalar(location, text, Kind.BOOLEAN);
            }
            return new Scalar(location, text, CANONICAL_NUMBER.matcher(text).matches() ? Kind.NUMBER : Kind.TEXT);
        }
    }

    /** Marks an explicit absence. */
    record Null(Location location) implements Value {}

    /** Holds a list. */
    record Sequence(Location location, List<Value> items) implements Value {}

    /** {@code key} names this value in the message when it has another shape. */
    default String asText(String key) {
        if (this instanceof Scalar scalar) {
            return scalar.text();
        }
        throw new WarehouseException(location(), "'" + key + "' must be a single value", "write " + key + ": VALUE");
    }

    /** A single value counts as a list of one. */
    default List<Value> asList() {
        return this instanceof Sequence list ? list.items() : this instanceof Null ? List.of() : List.of(this);
    }

    default Mapping asMapping(String key) {
        if (this instanceof Mapping mapping) {
            return mapping;
        }
        if (this instanceof Null) {
            return Mapping.empty(location());
        }
        throw new WarehouseException(
                location(),
                "'" + key + "' must hold 'key: value' pairs",
                "check the indentation, and put a space after each colon");
    }

    /** Returns the value without its locations, equal for equal values. */
    default String canonical() {
        if (this instanceof Sequence list) {
            return list.items().stream().map(Value::canonical).collect(joining(", ", "[", "]"));
        }
        if (this instanceof Mapping mapping) {
            return new TreeMap<>(mapping.entries())
                    .entrySet().stream()
                            .map(entry -> entry.getKey() + ": "
                                    + entry.getValue().value().canonical())
                            .collect(joining(", ", "{", "}"));
        }
        return this instanceof Scalar scalar ? scalar.text() : "null";
    }
}
