package dev.sqlwarehouse.project;

import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;

/** Writes a {@link Value} as YAML, in block style. */
public final class YamlWriter {
    private YamlWriter() {}

    public static String write(Value value, boolean sortsKeys) {
        return new Dump(DumpSettings.builder()
                        .setDefaultFlowStyle(FlowStyle.BLOCK)
                        .build())
                .dumpToString(plain(value, sortsKeys));
    }

    private static @Nullable Object plain(Value value, boolean sortsKeys) {
        if (value instanceof Mapping mapping) {
            Map<String, @Nullable Object> entries = sortsKeys ? new TreeMap<>() : new LinkedHashMap<>();
            mapping.entries().forEach((key, entry) -> entries.put(key, plain(entry.value(), sortsKeys)));
            return entries;
        }
        if (value instanceof Value.Sequence list) {
            List<@Nullable Object> items = new ArrayList<>();
            list.items().forEach(item -> items.add(plain(item, sortsKeys)));
            return items;
        }
        if (value instanceof Value.Scalar scalar && scalar.kind().isNumber()) {
            return scalar.text().matches("-?\\d+") ? new BigInteger(scalar.text()) : new BigDecimal(scalar.text());
        }
        return !(value instanceof Value.Scalar scalar)
                ? null
                : scalar.kind() == Value.Kind.BOOLEAN ? Boolean.valueOf(scalar.text()) : scalar.text();
    }
}
