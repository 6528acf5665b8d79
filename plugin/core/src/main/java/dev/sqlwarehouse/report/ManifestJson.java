package dev.sqlwarehouse.report;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Exposure;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Seed;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Writes the nodes of a manifest in dbt's schema v12. It has no pipes, so each is an operation, and is listed in its source's config. */
record ManifestJson(Manifest manifest, Dialect dialect) {
    /** This is the key, within a config, of what {@code state:modified} compares. */
    static final String FINGERPRINT = "warehouse_fingerprint";

    static final String PIPES = "warehouse_pipes";

    // dbt's schema gives these keys shapes of its own, or they may hold what is not for other tools.
    private static final Set<String> RESHAPED = Set.of(
            "enabled",
            "tags",
            "meta",
            "materialized",
            "pre_hook",
            "post_hook",
            "severity",
            "on_schema_change",
            "hard_deletes",
            "contract",
            "alias",
            "schema",
            "full_refresh",
            "store_failures",
            "store_failures_as",
            "limit",
            "warn_if",
            "error_if",
            "lookback",
            "delimiter",
            "freshness",
            "grants",
            "persist_docs");

    void write(Json json) {
        List<Node> listed = List.copyOf(manifest.nodes().values());
        section(
                json,
                "nodes",
                listed.stream()
                        .filter(node ->
                                !(node instanceof Source || node instanceof UnitTest || node instanceof Exposure))
                        .toList(),
                this::node);
        section(json, "sources", manifest.all(Source.class), this::source);
        section(json, "unit_tests", manifest.all(UnitTest.class), this::unitTest);
        section(json, "exposures", manifest.all(Exposure.class), this::exposure);
        Stream.of(
                        "macros",
                        "docs",
                        "metrics",
                        "groups",
                        "selectors",
                        "disabled",
                        "group_map",
                        "saved_queries",
                        "semantic_models")
                .forEach(name -> json.object(name, none -> {}));
        json.object(
                "parent_map",
                map -> listed.forEach(
                        node -> map.names(node.id(), manifest.dag().parentsOf(node.id()))));
        json.object(
                "child_map",
                map -> listed.forEach(
                        node -> map.names(node.id(), manifest.dag().childrenOf(node.id()))));
    }

    private static <N extends Node> void section(Json json, String name, List<N> nodes, BiConsumer<Json, N> body) {
        json.object(
                name, section -> nodes.forEach(node -> section.object(node.id(), entry -> body.accept(entry, node))));
    }

    private Json identity(Json json, Node node) {
        NodeInfo info = node.info();
        String path = info.location().path();
        List<String> fqn = new ArrayList<>(List.of(manifest.project()));
        fqn.addAll(info.folders());
        fqn.addAll(node instanceof Source source ? List.of(source.sourceName(), info.name()) : List.of(info.name()));
        return json.name("unique_id", node.id())
                .name("name", info.name())
                .name("resource_type", node instanceof Pipe ? "operation" : info.resourceType())
                .name("package_name", manifest.project())
                .name("path", path.substring(path.indexOf('/') + 1))
                .name("original_file_path", path)
                .names("fqn", fqn)
                .text("description", info.description());
    }

    private Json described(Json json, Node node) {
        return json.texts("tags", node.info().tags())
                .value("meta", node.info().config().written().mapping("meta"))
                .object(
                        "columns",
                        columns -> node.info()
                                .properties()
                                .columns()
                                .forEach(column -> columns.object(
                                        column.name(),
                                        entry -> entry.name("name", column.name())
                                                .text("description", column.description())
                                                .text(
                                                        "data_type",
                                                        column.dataType().orElse(null))
                                                .texts("tags", column.tags())
                                                .value("meta", column.meta()))));
    }

    private Json config(Json json, Node node) {
        Mapping config = node.info().config().written();
        config.filter(key -> !RESHAPED.contains(key)).entries().forEach((key, entry) -> json.value(key, entry.value()));
        return json.flag("enabled", true)
                .texts("tags", node.info().tags())
                .value("meta", config.mapping("meta"))
                .name(FINGERPRINT, node.info().fingerprint());
    }

    private void node(Json json, Node node) {
        Optional<Relation> relation =
                node instanceof Buildable built ? Optional.of(built.relation()) : ((DataTest) node).failures();
        described(identity(json, node), node)
                .name("database", dialect.database())
                .name("schema", relation.map(Relation::schema).orElse(""))
                .name("alias", relation.map(Relation::name).orElse(node.name()))
                .name(
                        "relation_name",
                        node.kind() == NodeKind.EPHEMERAL
                                ? null
                                : relation.map(dialect::name).orElse(null))
                .object(
                        "checksum",
                        checksum -> checksum.name("name", "warehouse")
                                .name("checksum", node.info().fingerprint()))
                .object("config", config -> {
                    config(config, node).name("materialized", node.kind().word());
                    if (node instanceof DataTest test) {
                        config.name("severity", test.config().severity().name())
                                .number("limit", test.config().limit().orElse(null));
                    }
                })
                .object("depends_on", parents -> {
                    parents.texts("macros", List.of());
                    if (!(node instanceof Seed)) {
                        parents.names("nodes", node.info().parents());
                    }
                });
        node.queries().stream()
                .findFirst()
                .ifPresent(query -> json.name("language", "sql")
                        .text("raw_code", query.template().text())
                        .flag("compiled", true)
                        .text("compiled_code", query.text()));
        if (node instanceof DataTest test && test.generic().isPresent()) {
            DataTest.Generic generic = test.generic().get();
            json.name("column_name", generic.column().orElse(null))
                    .name("attached_node", test.owner().orElse(null))
                    .object(
                            "test_metadata",
                            metadata -> metadata.name("name", generic.name())
                                    .object("kwargs", arguments -> arguments(arguments, test, generic)));
        }
    }

    // dbt gives the tested node as the Jinja that reads it, and tools parse that.
    private void arguments(Json json, DataTest test, DataTest.Generic generic) {
        generic.arguments()
                .filter(key -> !Set.of("column_name", "model").contains(key))
                .entries()
                .forEach((key, entry) -> json.value(key, entry.value()));
        generic.column().ifPresent(column -> json.name("column_name", column));
        Node owner = manifest.node(test.owner().orElseThrow());
        json.name(
                "model",
                "{{ get_where_subquery(%s) }}"
                        .formatted(
                                owner instanceof Source source
                                        ? "source('" + source.sourceName() + "', '"
                                                + source.info().name() + "')"
                                        : "ref('" + owner.name() + "')"));
    }

    private void source(Json json, Source source) {
        Relation relation = source.relation();
        described(identity(json, source), source)
                .name("database", relation.catalog().isEmpty() ? dialect.database() : relation.catalog())
                .name("schema", relation.schema())
                .name("identifier", relation.name())
                .name("relation_name", dialect.name(relation))
                .name("source_name", source.sourceName())
                .text("source_description", "")
                .text("loader", "")
                .text(
                        "loaded_at_field",
                        source.freshness().flatMap(Source.Freshness::loadedAt).orElse(null))
                .object(
                        "config",
                        config -> config(config, source)
                                .object(
                                        PIPES,
                                        pipes -> manifest.dag().parentsOf(source.id()).stream()
                                                .map(manifest::node)
                                                .filter(Pipe.class::isInstance)
                                                .forEach(pipe -> pipes.name(
                                                        pipe.id(), pipe.info().fingerprint()))));
    }

    private void exposure(Json json, Exposure exposure) {
        identity(json, exposure)
                .name("type", exposure.type().word())
                .text("label", exposure.label().orElse(null))
                .name(
                        "maturity",
                        exposure.maturity().map(Exposure.Maturity::word).orElse(null))
                .text("url", exposure.url().orElse(null))
                .object(
                        "owner",
                        owner -> owner.text("name", exposure.ownerName().orElse(null))
                                .text("email", exposure.ownerEmail().orElse(null)))
                .texts("tags", exposure.info().tags())
                .value("meta", exposure.info().config().written().mapping("meta"))
                .object(
                        "depends_on",
                        parents -> parents.texts("macros", List.of())
                                .names("nodes", exposure.info().parents()))
                .object("config", config -> config(config, exposure));
    }

    private void unitTest(Json json, UnitTest test) {
        identity(json, test)
                .name("model", manifest.node(test.modelId()).name())
                .objects(
                        "given",
                        test.givens(),
                        (entry, given) -> fixture(entry.name("input", given.cte()), given.rows()))
                .object("expect", expected -> fixture(expected, test.expected()))
                .object(
                        "depends_on",
                        parents -> parents.texts("macros", List.of())
                                .names("nodes", test.info().parents()))
                .object("config", config -> config(config, test));
    }

    private static void fixture(Json json, UnitTest.Fixture fixture) {
        fixture.sql()
                .ifPresentOrElse(
                        sql -> json.name("format", "sql").text("rows", sql),
                        () -> json.name("format", "dict")
                                .value("rows", new Value.Sequence(fixture.location(), List.copyOf(fixture.rows()))));
    }
}
