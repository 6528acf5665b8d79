package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.stored.Fields;
import java.util.Set;
import java.util.function.Function;

/** Turns one kind of position into its stored text and back. Decoding an empty text gives the position before any run. */
public record Codec<T>(Function<Fields, T> reader, Function<T, Fields> writer) {
    /** Returns the codec of a set of names, which is stored with {@code mark} as the value of each. */
    public static Codec<Set<String>> ofNames(String mark) {
        return new Codec<>(fields -> fields.all().keySet(), names -> Fields.ofNames(names, mark));
    }

    public T decode(String stored) {
        return reader.apply(Fields.parse(stored));
    }

    public String encode(T value) {
        return writer.apply(value).stored();
    }
}
