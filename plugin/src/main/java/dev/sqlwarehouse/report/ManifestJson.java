package dev.sqlwarehouse.report;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.DataTest;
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

/** The nodes of a manifest in dbt's schema v12. It has no place for pipes, so each is listed in its source's config. */
record ManifestJson(Manifest manifest, Dialect dialect) {
    /** The key, within a config, of what {@code state:modified} compares. */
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
            "warn_if",
            "error_if",
            "lookback",
            "delimiter",
            "freshness",
            "grants",
            "persist_docs");

    void write(Json json) {
        List<Node> listed = manifest.nodes().values().stream()
                .filter(node -> !(node instanceof Pipe))
                .toList();
        section(
                json,
                "nodes",
                listed.stream()
                        .filter(node -> !(node instanceof Source || node instanceof UnitTest))
                        .toList(),
                this::node);
        section(json, "sources", manifest.all(Source.class), this::source);
        section(json, "unit_tests", manifest.all(UnitTest.class), this::unitTest);
        Stream.of(
                        "macros",
                        "docs",
                        "exposures",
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
                        node -> map.texts(node.id(), listedAmong(manifest.dag().parentsOf(node.id())))));
        json.object(
                "child_map",
                map -> listed.forEach(
                        node -> map.texts(node.id(), listedAmong(manifest.dag().childrenOf(node.id())))));
    }

    private List<String> listedAmong(Set<String> ids) {
        return ids.stream().filter(id -> !(manifest.node(id) instanceof Pipe)).toList();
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
        return json.text("unique_id", node.id())
                .text("name", info.name())
                .text("resource_type", info.resourceType())
                .text("package_name", manifest.project())
                .text("path", path.substring(path.indexOf('/') + 1))
                .text("original_file_path", path)
                .texts("fqn", fqn)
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
                                        entry -> entry.text("name", column.name())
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
                .text(FINGERPRINT, node.info().fingerprint());
    }

    private void node(Json json, Node node) {
        Optional<Relation> relation =
                node instanceof Buildable built ? Optional.of(built.relation()) : ((DataTest) node).failures();
        described(identity(json, node), node)
                .text("database", null)
                .text("schema", relation.map(Relation::schema).orElse(""))
                .text("alias", relation.map(Relation::name).orElse(node.name()))
                .text(
                        "relation_name",
                        relation.filter(unused -> node.kind() != NodeKind.EPHEMERAL)
                                .map(dialect::name)
                                .orElse(null))
                .object(
                        "checksum",
                        checksum -> checksum.text("name", "warehouse")
                                .text("checksum", node.info().fingerprint()))
                .object("config", config -> {
                    config(config, node).text("materialized", node.kind().word());
                    if (node instanceof DataTest test) {
                        config.text("severity", test.config().severity().name());
                    }
                })
                .object("depends_on", parents -> {
                    parents.texts("macros", List.of());
                    if (!(node instanceof Seed)) {
                        parents.texts("nodes", node.info().parents());
                    }
                });
        node.queries().stream()
                .findFirst()
                .ifPresent(query -> json.text("language", "sql")
                        .text("raw_code", query.template().text())
                        .flag("compiled", true)
                        .text("compiled_code", query.text()));
        if (node instanceof DataTest test && test.generic().isPresent()) {
            DataTest.Generic generic = test.generic().get();
            json.text("column_name", generic.column().orElse(null))
                    .text("attached_node", test.owner().orElse(null))
                    .object(
                            "test_metadata",
                            metadata -> metadata.text("name", generic.name())
                                    .object(
                                            "kwargs",
                                            arguments -> generic.column()
                                                    .ifPresent(column -> arguments.text("column_name", column))));
        }
    }

    private void source(Json json, Source source) {
        Relation relation = source.relation();
        described(identity(json, source), source)
                .text("database", relation.catalog().isEmpty() ? null : relation.catalog())
                .text("schema", relation.schema())
                .text("identifier", relation.name())
                .text("relation_name", dialect.name(relation))
                .text("source_name", source.sourceName())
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
                                                .forEach(pipe -> pipes.text(
                                                        pipe.id(), pipe.info().fingerprint()))));
    }

    private void unitTest(Json json, UnitTest test) {
        identity(json, test)
                .text("model", manifest.node(test.modelId()).name())
                .objects(
                        "given",
                        test.givens(),
                        (entry, given) -> fixture(entry.text("input", given.cte()), given.rows()))
                .object("expect", expected -> fixture(expected, test.expected()))
                .object(
                        "depends_on",
                        parents -> parents.texts("macros", List.of())
                                .texts("nodes", test.info().parents()))
                .object("config", config -> config(config, test));
    }

    private static void fixture(Json json, UnitTest.Fixture fixture) {
        fixture.sql()
                .ifPresentOrElse(
                        sql -> json.text("format", "sql").text("rows", sql),
                        () -> json.text("format", "dict")
                                .value("rows", new Value.Sequence(fixture.location(), List.copyOf(fixture.rows()))));
    }
}
