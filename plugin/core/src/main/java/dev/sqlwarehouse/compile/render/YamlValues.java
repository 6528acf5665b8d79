package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.template.Scope;
import dev.sqlwarehouse.template.Templates;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Renders the templates within YAML values. */
public final class YamlValues {
    // These are free text, or are rendered later, where ref and this have a meaning.
    private static final Set<String> LEFT_ALONE = Set.of(
            "meta",
            "description",
            "anchors",
            "pre_hook",
            "post_hook",
            "pre-hook",
            "post-hook",
            "on-run-start",
            "on-run-end",
            "rows");
    private static final Set<String> LISTS_THAT_REFER = Set.of("data_tests", "tests", "constraints", "depends_on");

    private YamlValues() {}

    public static Mapping renderDocument(Mapping document, Templates templates, Scope scope, Problems problems) {
        return (Mapping) map(
                document,
                0,
                scalar -> problems.attemptToRead(() -> templates.interpolate(scalar, scope))
                        .orElse(scalar));
    }

    public static Mapping render(Mapping mapping, Function<Value.Scalar, Value> render) {
        return (Mapping) map(mapping, 1, render);
    }

    private static Value map(Value value, int depth, Function<Value.Scalar, Value> render) {
        if (value instanceof Value.Sequence list) {
            return new Value.Sequence(
                    list.location(),
                    list.items().stream()
                            .map(item -> map(item, depth + 1, render))
                            .toList());
        }
        if (value instanceof Mapping mapping) {
            Map<String, Mapping.Entry> entries = new LinkedHashMap<>();
            mapping.entries().forEach((key, entry) -> {
                boolean refers = depth > 0 && LISTS_THAT_REFER.contains(key) && entry.value() instanceof Value.Sequence;
                boolean left = refers || LEFT_ALONE.contains(key.startsWith("+") ? key.substring(1) : key);
                entries.put(
                        key, left ? entry : new Mapping.Entry(entry.location(), map(entry.value(), depth + 1, render)));
            });
            return new Mapping(mapping.location(), entries);
        }
        return value instanceof Value.Scalar scalar ? render.apply(scalar) : value;
    }
}
