package dev.sqlwarehouse.compile;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.TableOptions;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.Value;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Decides which relation a node builds. */
record Placement(CompileSettings settings) {
    static boolean isEphemeral(Draft draft, Mapping config) {
        return draft.section() == Section.MODELS && ModelConfig.kind(config) == ModelConfig.Kind.EPHEMERAL;
    }

    References.Referent referent(Draft draft, Mapping config) {
        String sql = isEphemeral(draft, config)
                ? Ephemerals.cteName(draft.name())
                : settings.dialect().name(storage(draft, config).relation());
        return new References.Referent(draft.id(), sql, Configs.isEnabled(config));
    }

    Storage storage(Draft draft, Mapping config) {
        Optional<String> shared = config.text("target_schema");
        String schema = shared.orElse(settings.schema()
                + config.text("schema")
                        .filter(suffix -> !suffix.isBlank())
                        .map("_"::concat)
                        .orElse(""));
        String name = config.text("alias").filter(alias -> !alias.isBlank()).orElse(draft.name());
        if (schema.equalsIgnoreCase(settings.stateSchema()) || schema.isBlank()) {
            throw new WarehouseException(draft.location(), "the schema '" + schema + "' is reserved", "choose another");
        }
        for (String part : List.of(schema, name)) {
            int longest = settings.dialect().longestName();
            if (part.getBytes(StandardCharsets.UTF_8).length > longest) {
                throw new WarehouseException(
                        draft.location(),
                        "the name '" + part + "' is longer than the engine's limit of " + longest + " bytes",
                        "shorten it, or set a shorter alias");
            }
        }
        return new Storage(new Relation(schema, name), shared.isPresent(), new TableOptions(tableProperties(config)));
    }

    // Text is SQL, as in dbt-trino; a list is the plainer way to write an array of text.
    private static Map<String, String> tableProperties(Mapping config) {
        Map<String, String> properties = new TreeMap<>();
        Mapping written = config.mapping("properties");
        written.entries()
                .forEach((key, entry) -> properties.put(
                        key,
                        entry.value() instanceof Value.Sequence
                                ? written.texts(key).stream()
                                        .map(SqlText::literal)
                                        .collect(joining(", ", "array[", "]"))
                                : entry.value().asText(key)));
        return properties;
    }
}
