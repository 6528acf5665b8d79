package dev.sqlwarehouse.project.pipe;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.Optional;

/** Says where one column of a pipe's table gets its value. With {@code epoch}, the value counts such units since 1970. A number may be written with its {@code unit}. */
public record PipeField(Location location, String column, Origin origin, Optional<Epoch> epoch, Optional<String> unit) {
    static final Keys KEYS = Keys.of(
            "a pipe's column",
            Key.text("from", "A field's name, its position from 1, or a JSON path"),
            Key.text("value", "A constant"),
            Key.choice("metadata", Metadata.class, "A fact about the record"),
            Key.choice("epoch", Epoch.class, "The unit of a time that counts from 1970"),
            Key.text("unit", "What is written beside a number: %, or a currency such as $ or EUR"));

    /** Lists the ways to give a value. */
    public sealed interface Origin {}

    /** Every row has the same value, which is NULL if this is empty. */
    public record Constant(Optional<String> text) implements Origin {}

    /** The value is the field of this name, or at this JSON path if it starts with {@code $}. */
    public record Named(String name) implements Origin {
        public boolean isPath() {
            return name.equals("$") || name.startsWith("$.") || name.startsWith("$[");
        }
    }

    /** The value is the field at this position, counted from 1. */
    public record Numbered(int position) implements Origin {}

    /** The value is a fact about the record that is not in it. */
    public enum Metadata implements Origin {
        LOADED_AT,
        KAFKA_KEY,
        KAFKA_TIMESTAMP
    }

    /** Each unit is a thousandth of the one before. */
    public enum Epoch {
        SECONDS(0),
        MILLIS(3),
        MICROS(6);

        private final int digits;

        Epoch(int digits) {
            this.digits = digits;
        }

        /** Returns the unit's digits after the second. */
        public int digits() {
            return digits;
        }
    }

    static PipeField of(Mapping columns, String column) {
        Location location = columns.locationOf(column);
        Mapping written = KEYS.check(columns.mapping(column));
        long origins = written.keys().stream()
                .filter(key -> !key.equals("epoch") && !key.equals("unit"))
                .count();
        if (origins > 1 || written.keys().isEmpty()) {
            throw new WarehouseException(
                    location,
                    "the column '" + column + "' needs exactly one of from, value and metadata",
                    "write {from: field}, {from: 3} or {value: text}");
        }
        if (written.text("unit").filter(unit -> !unit.matches("[^\\d\\s()+-]+")).isPresent()) {
            throw written.invalid("unit", "write \"%\", or a currency's sign or code, as in \"$\" or EUR");
        }
        return new PipeField(
                location, column, origin(written, column), written.choice("epoch", Epoch.class), written.text("unit"));
    }

    private static Origin origin(Mapping written, String column) {
        if (written.keys().contains("value")) {
            return new Constant(written.text("value"));
        }
        if (written.keys().contains("metadata")) {
            return written.choice("metadata", Metadata.class).orElseThrow(() -> written.missing("metadata"));
        }
        if (!written.keys().contains("from")) {
            return new Named(column);
        }
        return written.get("from").orElse(written) instanceof Value.Scalar scalar && scalar.kind() == Value.Kind.NUMBER
                ? new Numbered(written.count("from", 1).orElseThrow())
                : new Named(written.requiredText("from"));
    }
}
