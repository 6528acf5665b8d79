package dev.sqlwarehouse.diagnostic;

import java.util.AbstractMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Holds environment variables in layers. A look-up goes through to the layer that answers it, so that {@link Secrets} hears of each one. */
public final class Variables extends AbstractMap<String, String> {
    private final Map<String, String> base;
    private final Map<String, String> overrides;
    private final BiConsumer<String, String> onRead;

    Variables(Map<String, String> base, Map<String, String> overrides, BiConsumer<String, String> onRead) {
        this.base = base;
        this.overrides = overrides;
        this.onRead = onRead;
    }

    public static Map<String, String> overridden(Map<String, String> base, Map<String, String> overrides) {
        return new Variables(base, overrides, (name, value) -> {});
    }

    @Override
    public @Nullable String get(Object name) {
        String value = (overrides.containsKey(name) ? overrides : base).get(name);
        if (value != null) {
            onRead.accept(name.toString(), value);
        }
        return value;
    }

    @Override
    public boolean containsKey(Object name) {
        return overrides.containsKey(name) || base.containsKey(name);
    }

    @Override
    public Set<Map.Entry<String, String>> entrySet() {
        Map<String, String> all = new HashMap<>(base);
        all.putAll(overrides);
        return all.entrySet();
    }
}
