package dev.sqlwarehouse.manifest.artifact;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gathers the fields of one entry of a manifest. A later value takes the place of an earlier one. */
public final class Entry {
    private static final Value NULL = new Value.Null(Location.NONE);

    private final Map<String, Mapping.Entry> fields;

    public Entry() {
        fields = new LinkedHashMap<>();
    }

    public Entry(Mapping defaults) {
        fields = new LinkedHashMap<>(defaults.entries());
    }

    public static Value listOf(Collection<? extends Value> items) {
        return new Value.Sequence(Location.NONE, List.copyOf(items));
    }

    public static Value textsOf(Collection<String> texts) {
        return listOf(texts.stream()
                .map(text -> Value.Scalar.ofText(Location.NONE, text))
                .toList());
    }

    public Entry put(String name, Value value) {
        fields.put(name, new Mapping.Entry(Location.NONE, value));
        return this;
    }

    public Entry put(String name, Entry entry) {
        return put(name, entry.done());
    }

    public Entry put(String name, String text) {
        return put(name, Value.Scalar.ofText(Location.NONE, text));
    }

    public Entry put(String name, Optional<String> text) {
        return text.isPresent() ? put(name, text.get()) : put(name, NULL);
    }

    public Entry put(String name, boolean flag) {
        return put(name, new Value.Scalar(Location.NONE, String.valueOf(flag), Value.Kind.BOOLEAN));
    }

    public Entry put(String name, long number) {
        return put(name, new Value.Scalar(Location.NONE, String.valueOf(number), Value.Kind.NUMBER));
    }

    public Entry put(String name, Collection<String> texts) {
        return put(name, textsOf(texts));
    }

    public Entry putAll(Mapping more) {
        fields.putAll(more.entries());
        return this;
    }

    /** Takes those of the keys to which the other gives a value. */
    public Entry copy(Mapping other, String... keys) {
        for (String key : keys) {
            other.get(key).ifPresent(value -> put(key, value));
        }
        return this;
    }

    public Mapping done() {
        return new Mapping(Location.NONE, fields);
    }
}
