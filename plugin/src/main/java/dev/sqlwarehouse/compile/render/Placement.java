package dev.sqlwarehouse.compile.render;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.config.MaterializationReader;
import dev.sqlwarehouse.compile.config.TableOptionsReader;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.config.Accessories;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides which relation a node builds. */
public record Placement(CompileSettings settings) {
    static boolean isEphemeral(Draft draft, Mapping config) {
        return draft.section() == Section.MODELS
                && MaterializationReader.kind(config) == MaterializationReader.Kind.EPHEMERAL;
    }

    public Referent referent(Draft draft, Mapping config) {
        return isEphemeral(draft, config)
                ? referent(draft.id(), Ephemerals.cte(draft.name()), draft.name())
                : referent(draft.id(), storage(draft, config, Accessories.NONE).relation());
    }

    public Referent referent(String id, Relation relation) {
        return referent(id, relation, relation.name());
    }

    public Referent referent(String id, Relation relation, String tableName) {
        Dialect dialect = settings.dialect();
        String own = settings.schema();
        String portable = relation.schema().equals(own) || relation.schema().startsWith(own + "_")
                ? Stream.concat(
                                Stream.of(relation.catalog()).filter(catalog -> !catalog.isEmpty()),
                                Stream.of(relation.schema().substring(own.length()), relation.name()))
                        .map(StoredText::name)
                        .collect(joining("."))
                : dialect.name(relation);
        return new Referent(id, relation, dialect.name(relation), portable, tableName, dialect.quote(tableName));
    }

    /** Where a test keeps its bad rows, if it does. The schema has dbt's name. */
    public Optional<Relation> failures(String test, Mapping config) {
        boolean fits = test.getBytes(StandardCharsets.UTF_8).length
                <= settings.dialect().longestName();
        return Optional.of(new Relation(
                        settings.schema() + "_dbt_test__audit", fits ? test : "test_" + Fingerprint.of(test)))
                .filter(unused -> config.flag("store_failures").orElse(false));
    }

    public Storage storage(Draft draft, Mapping config, Accessories accessories) {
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
        return new Storage(
                new Relation(schema, name), shared.isPresent(), TableOptionsReader.read(config), accessories);
    }
}
