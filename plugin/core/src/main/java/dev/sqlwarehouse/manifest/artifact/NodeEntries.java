package dev.sqlwarehouse.manifest.artifact;

import static java.util.Objects.requireNonNull;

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
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Describes nodes in dbt's schema v12. That has no pipes, so each is an operation, and is listed in its source's config. */
public record NodeEntries(Manifest manifest, Dialect dialect) {
    public static final String DBT_VERSION = "1.12.0";
    /** This is the key, within a config, of what {@code state:modified} compares. */
    public static final String FINGERPRINT = "warehouse_fingerprint";
    /** This is the key, within a config, of the node's own id, where other tools know it by another. */
    public static final String OWN_ID = "warehouse_id";

    public static final String PIPES = "warehouse_pipes";

    private static final List<String> SECTIONS = List.of(
            "nodes",
            "sources",
            "macros",
            "docs",
            "exposures",
            "metrics",
            "groups",
            "saved_queries",
            "semantic_models",
            "unit_tests",
            "functions");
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

    public String idOf(String id) {
        Node node = manifest.nodes().get(id);
        return node == null ? id : manifest.provenance().idOf(node, manifest);
    }

    public List<String> idsOf(Collection<String> ids) {
        return ids.stream().map(this::idOf).toList();
    }

    /** Returns every entry, by the section of the manifest that it stands in. */
    public Map<String, List<Mapping>> sections() {
        Map<String, List<Mapping>> sections = new LinkedHashMap<>();
        SECTIONS.forEach(name -> sections.put(name, new ArrayList<>()));
        Stream.concat(
                        manifest.nodes().values().stream().map(this::of),
                        manifest.provenance().otherEntries(manifest).stream())
                .forEach(entry -> {
                    String plural = entry.requiredText("resource_type").replace("query", "querie") + "s";
                    requireNonNull(sections.get(sections.containsKey(plural) ? plural : "nodes"))
                            .add(entry);
                });
        return sections;
    }

    public Mapping of(Node node) {
        Entry entry = identity(node);
        Mapping written = node.info().config().written();
        Entry config = new Entry(written.filter(key -> !RESHAPED.contains(key)))
                .put("enabled", true)
                .put("tags", node.info().tags())
                .put("meta", written.mapping("meta"))
                .put(FINGERPRINT, node.info().fingerprint());
        if (node instanceof Source source) {
            source(entry, config, source);
        } else if (node instanceof Exposure exposure) {
            exposure(entry, exposure);
        } else if (node instanceof UnitTest test) {
            unitTest(entry, test);
        } else {
            built(entry, config, node);
        }
        if (!(node instanceof Source)) {
            Entry parents = new Entry().put("macros", List.of());
            entry.put(
                    "depends_on",
                    node instanceof Seed
                            ? parents
                            : parents.put("nodes", idsOf(node.info().parents())));
        }
        if (!(node instanceof UnitTest)) {
            entry.put("tags", node.info().tags()).put("meta", written.mapping("meta"));
        }
        if (!idOf(node.id()).equals(node.id())) {
            config.put(OWN_ID, node.id());
        }
        return manifest.provenance().completed(node, entry.put("config", config).done(), manifest);
    }

    private Entry identity(Node node) {
        NodeInfo info = node.info();
        String path = info.location().path();
        List<String> fqn = new ArrayList<>(List.of(manifest.project()));
        fqn.addAll(info.folders());
        fqn.addAll(node instanceof Source source ? List.of(source.sourceName(), info.name()) : List.of(info.name()));
        return new Entry()
                .put("unique_id", idOf(node.id()))
                .put("name", info.name())
                .put("resource_type", node instanceof Pipe ? "operation" : info.resourceType())
                .put("package_name", manifest.project())
                .put("path", path.substring(path.indexOf('/') + 1))
                .put("original_file_path", path)
                .put("fqn", fqn)
                .put("description", info.description());
    }

    public static Mapping columnsOf(NodeProperties properties) {
        var columns = new Entry();
        properties
                .columns()
                .forEach(column -> columns.put(
                        column.name(),
                        new Entry()
                                .put("name", column.name())
                                .put("description", column.description())
                                .put("data_type", column.dataType())
                                .put("tags", column.tags())
                                .put("meta", column.meta())));
        return columns.done();
    }

    private void built(Entry entry, Entry config, Node node) {
        Optional<Relation> relation =
                node instanceof Buildable built ? Optional.of(built.relation()) : ((DataTest) node).failures();
        entry.put("columns", columnsOf(node.info().properties()))
                .put("database", dialect.database())
                .put("schema", relation.map(Relation::schema).orElse(""))
                .put("alias", relation.map(Relation::name).orElse(node.name()))
                .put(
                        "relation_name",
                        node.kind() == NodeKind.EPHEMERAL ? Optional.empty() : relation.map(dialect::name))
                .put(
                        "checksum",
                        new Entry()
                                .put("name", "warehouse")
                                .put("checksum", node.info().fingerprint()));
        config.put("materialized", node.kind().word());
        node.queries().stream()
                .findFirst()
                .ifPresent(query -> entry.put("language", "sql")
                        .put("raw_code", query.template().text())
                        .put("compiled", true)
                        .put("compiled_code", query.text()));
        if (node instanceof DataTest test) {
            config.put("severity", test.config().severity().name()).put("limit", Optional.empty());
            test.config().limit().ifPresent(most -> config.put("limit", most));
            test.generic().ifPresent(generic -> genericTest(entry, test, generic));
        }
    }

    // dbt gives the tested node as the Jinja that reads it, and tools parse that.
    private void genericTest(Entry entry, DataTest test, DataTest.Generic generic) {
        Node owner = manifest.node(test.owner().orElseThrow());
        var arguments = new Entry(generic.arguments());
        generic.column().ifPresent(column -> arguments.put("column_name", column));
        arguments.put(
                "model",
                "{{ get_where_subquery(%s) }}"
                        .formatted(
                                owner instanceof Source source
                                        ? "source('" + source.sourceName() + "', '"
                                                + source.info().name() + "')"
                                        : "ref('" + owner.name() + "')"));
        entry.put("column_name", generic.column())
                .put("attached_node", idOf(owner.id()))
                .put("test_metadata", new Entry().put("name", generic.name()).put("kwargs", arguments));
    }

    private void source(Entry entry, Entry config, Source source) {
        Relation relation = source.relation();
        entry.put("columns", columnsOf(source.info().properties()))
                .put("database", relation.catalog().isEmpty() ? dialect.database() : relation.catalog())
                .put("schema", relation.schema())
                .put("identifier", relation.name())
                .put("relation_name", dialect.name(relation))
                .put("source_name", source.sourceName())
                .put("source_description", "")
                .put("loader", "")
                .put("loaded_at_field", source.freshness().flatMap(Source.Freshness::loadedAt));
        var pipes = new Entry();
        manifest.pipesOf(source)
                .forEach(pipe -> pipes.put(pipe.id(), pipe.info().fingerprint()));
        config.put(PIPES, pipes);
    }

    private static void exposure(Entry entry, Exposure exposure) {
        entry.put("type", exposure.type().word())
                .put("label", exposure.label())
                .put("maturity", exposure.maturity().map(Exposure.Maturity::word))
                .put("url", exposure.url())
                .put("owner", new Entry().put("name", exposure.ownerName()).put("email", exposure.ownerEmail()));
    }

    private void unitTest(Entry entry, UnitTest test) {
        entry.put("model", manifest.node(test.modelId()).name())
                .put(
                        "given",
                        Entry.listOf(test.givens().stream()
                                .map(given -> fixture(given.rows())
                                        .put("input", given.cte())
                                        .done())
                                .toList()))
                .put("expect", fixture(test.expected()));
    }

    private static Entry fixture(UnitTest.Fixture fixture) {
        return fixture.sql()
                .map(sql -> new Entry().put("format", "sql").put("rows", sql))
                .orElseGet(() -> new Entry().put("format", "dict").put("rows", Entry.listOf(fixture.rows())));
    }
}
