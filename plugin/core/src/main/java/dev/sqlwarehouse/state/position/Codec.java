package dev.sqlwarehouse.state.position;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.stored.Fields;
import java.util.Set;
import java.util.function.Function;

/** Turns one kind of position into its stored text and back. Decoding an empty text gives the position before any run. */
public record Codec<T>(Function<Fields, T> reader, Function<T, Fields> writer) {
    /** Returns the codec of a set, which is stored with {@code mark} as the value of each member's name. */
    public static <T> Codec<Set<T>> ofSet(String mark, Function<String, T> parse, Function<T, String> name) {
        return new Codec<>(
                fields -> fields.all().keySet().stream().map(parse).collect(toSet()),
                members -> Fields.ofNames(members.stream().map(name).collect(toSet()), mark));
    }

    public T decode(String stored) {
        return reader.apply(Fields.parse(stored));
    }

    public String encode(T value) {
        return writer.apply(value).stored();
    }
}
