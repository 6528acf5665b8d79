package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.sql.Relation;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** Decides which relation a node builds. */
record Placement(CompileSettings settings) {
    static boolean isEphemeral(Draft draft, Mapping config) {
        return draft.section() == Section.MODELS && ModelConfig.kind(config) == ModelConfig.Kind.EPHEMERAL;
    }

    References.Referent referent(Draft draft, Mapping config) {
        String sql = isEphemeral(draft, config)
                ? Ephemerals.cteName(draft.name())
                : settings.dialect().name(storage(draft, config, Aftercare.NONE).relation());
        return new References.Referent(draft.id(), sql, Configs.isEnabled(config));
    }

    /** Where a test keeps its bad rows, if it does. The schema has dbt's name. */
    Optional<Relation> failures(NodeInfo test) {
        boolean fits = test.name().getBytes(StandardCharsets.UTF_8).length
                <= settings.dialect().longestName();
        return Optional.of(new Relation(
                        settings.schema() + "_dbt_test__audit",
                        fits ? test.name() : "test_" + Fingerprint.of(test.name())))
                .filter(unused -> test.config().flag("store_failures").orElse(false));
    }

    Storage storage(Draft draft, Mapping config, Aftercare aftercare) {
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
        Relation relation = settings.deferred().getOrDefault(draft.id(), new Relation(schema, name));
        return new Storage(relation, shared.isPresent(), TableLayouts.read(config), aftercare);
    }
}
