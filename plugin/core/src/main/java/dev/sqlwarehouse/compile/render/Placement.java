package dev.sqlwarehouse.compile.render;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.config.MaterializationReader;
import dev.sqlwarehouse.compile.config.TableOptionsReader;
import dev.sqlwarehouse.compile.config.TestConfigReader;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.manifest.config.TestConfig;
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
        if (isEphemeral(draft, config)) {
            return referent(draft.id(), Ephemerals.cte(draft.name()), draft.name());
        }
        Relation relation = storage(draft, config).relation();
        // A fingerprint is the same whether or not schemas are exact.
        return referent(draft.id(), relation, relation.name(), new Relation(schemaOf(config, false), relation.name()));
    }

    /** A source that a node fills lies wherever that does, and has the same fingerprint there. */
    public Referent source(String id, Relation declared, String tableName) {
        return referent(id, settings.places().of(id).orElse(declared), tableName, declared);
    }

    public Referent referent(String id, Relation relation) {
        return referent(id, relation, relation.name());
    }

    public Referent referent(String id, Relation relation, String tableName) {
        return referent(id, relation, tableName, relation);
    }

    private Referent referent(String id, Relation relation, String tableName, Relation prefixed) {
        Dialect dialect = settings.dialect();
        String own = settings.schema();
        String portable = prefixed.schema().equals(own) || prefixed.schema().startsWith(own + "_")
                ? Stream.concat(
                                Stream.of(prefixed.catalog()).filter(catalog -> !catalog.isEmpty()),
                                Stream.of(prefixed.schema().substring(own.length()), prefixed.name()))
                        .map(StoredText::name)
                        .collect(joining("."))
                : dialect.name(prefixed);
        boolean qualifies = settings.conventions().namesDatabase()
                && relation.catalog().isEmpty()
                && !relation.schema().isEmpty();
        String name = dialect.name(
                qualifies ? new Relation(dialect.database(), relation.schema(), relation.name()) : relation);
        return new Referent(id, relation, name, portable, tableName, dialect.quote(tableName));
    }

    private String schemaOf(Mapping config, boolean exact) {
        return config.text("target_schema")
                .or(() -> config.text("schema")
                        .filter(own -> !own.isBlank())
                        .map(own -> exact ? own : settings.schema() + "_" + own))
                .orElse(settings.schema());
    }

    /** Returns where a test keeps its bad rows, if it does. The schema has dbt's name. */
    public Optional<Relation> failures(String test, Mapping config) {
        if (TestConfigReader.store(config) == TestConfig.FailureStore.EPHEMERAL) {
            return Optional.empty();
        }
        boolean fits = test.getBytes(StandardCharsets.UTF_8).length
                <= settings.dialect().longestName();
        return settings.conventions()
                .failuresOf(test)
                .or(() -> Optional.of(new Relation(
                        settings.schema() + "_dbt_test__audit", fits ? test : "test_" + Fingerprint.of(test))))
                .map(relation -> settings.places().confine(relation, settings.schema()));
    }

    public Storage storage(Draft draft, Mapping config) {
        Places places = settings.places();
        Relation asked = settings.conventions()
                .relationOf(draft, config)
                .orElseGet(() -> new Relation(
                        schemaOf(config, places.naming() == Places.Naming.EXACT),
                        config.text("alias").filter(alias -> !alias.isBlank()).orElse(draft.name())));
        Relation relation = places.of(draft.id()).orElseGet(() -> places.confine(asked, settings.schema()));
        String schema = relation.schema();
        if (schema.equalsIgnoreCase(settings.stateSchema()) || schema.isBlank()) {
            throw new WarehouseException(draft.location(), "the schema '" + schema + "' is reserved", "choose another");
        }
        if (!settings.conventions().failsNodesInTheirTurn()) {
            refuseLongNames(draft, relation);
        }
        return Storage.at(
                relation,
                config.get("target_schema").isPresent() && !places.isSandbox(),
                TableOptionsReader.read(config).with(settings.conventions().viewSecurity(draft)));
    }

    public void refuseLongNames(Draft draft, Relation relation) {
        int longest = settings.dialect().longestName();
        for (String part : List.of(relation.schema(), relation.name())) {
            if (part.getBytes(StandardCharsets.UTF_8).length > longest) {
                throw new WarehouseException(
                        draft.location(),
                        "the name '" + part + "' is longer than the engine's limit of " + longest + " bytes",
                        "shorten it, or set a shorter alias");
            }
        }
    }
}
