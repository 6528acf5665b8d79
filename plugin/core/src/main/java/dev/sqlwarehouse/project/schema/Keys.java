package dev.sqlwarehouse.project.schema;

import dev.sqlwarehouse.project.value.Mapping;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Lists the keys of one kind of mapping.
 *
 * @param owner ends the phrase "unknown key 'x' in ..."
 * @param others the shape of any other key's value, where there may be such keys
 */
public record Keys(String owner, Map<String, Key> byName, Optional<Shape> others) implements Shape {
    public static Keys of(String owner, Key... keys) {
        return new Keys(owner, Map.of(), Optional.empty()).and(keys);
    }

    public Keys and(Key... more) {
        return and(List.of(more));
    }

    public Keys and(Collection<Key> more) {
        Map<String, Key> all = new LinkedHashMap<>(byName);
        for (Key key : more) {
            all.put(key.name(), key);
        }
        return new Keys(owner, Collections.unmodifiableMap(all), others);
    }

    public Keys andOthers(Shape value) {
        return new Keys(owner, byName, Optional.of(value));
    }

    public Collection<Key> all() {
        return byName.values();
    }

    public Set<String> names() {
        return byName.keySet();
    }

    /** Refuses all unknown keys at once. Each value is checked where it is read. */
    public Mapping check(Mapping written) {
        return written.allowOnly(owner, names());
    }
}
