package dev.sqlwarehouse.report;

import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists nodes as {@code dbt ls} does, one on a line. {@code keys} are the fields of the JSON, where the usual ones are not wanted. */
public record DbtListing(Style style, List<String> keys, Secrets secrets) {
    private static final List<String> USUAL_KEYS = List.of(
            "alias",
            "name",
            "package_name",
            "depends_on",
            "tags",
            "config",
            "resource_type",
            "source_name",
            "original_file_path",
            "unique_id");

    /** Lists the words that dbt's {@code --output} takes. */
    public enum Style {
        JSON,
        NAME,
        PATH,
        SELECTOR;

        public static Optional<Style> named(String word) {
            return Stream.of(values())
                    .filter(style -> style.name().equalsIgnoreCase(word))
                    .findFirst();
        }
    }

    public String line(Mapping entry) {
        String type = entry.requiredText("resource_type");
        String name = entry.text("source_name").map(source -> source + ".").orElse("") + entry.requiredText("name");
        return switch (style) {
            case NAME -> secrets.maskName(name);
            case PATH -> secrets.maskName(entry.requiredText("original_file_path"));
            case SELECTOR ->
                secrets.maskName(
                        List.of("source", "exposure", "unit_test").contains(type)
                                ? type + ":" + entry.requiredText("package_name") + "." + name
                                : String.join(".", entry.texts("fqn")));
            case JSON -> {
                var text = new StringWriter();
                Json.write(text, secrets, json -> ManifestJson.write(json, picked(entry)));
                yield text.toString();
            }
        };
    }

    /** A key may reach into a field, as {@code config.materialized} does. */
    private Mapping picked(Mapping entry) {
        var picked = new Entry();
        for (String key : keys.isEmpty() ? USUAL_KEYS : keys) {
            Optional<Value> value = Optional.of(entry);
            for (String part : key.split("\\.", -1)) {
                value = value.map(outer ->
                                outer instanceof Mapping inner ? inner.entries().get(part) : null)
                        .map(Mapping.Entry::value);
            }
            value.ifPresent(found -> picked.put(key, found));
        }
        return picked.done();
    }
}
