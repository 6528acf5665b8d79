package dev.sqlwarehouse.report;

import dev.sqlwarehouse.graph.Dag;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.Set;
import java.util.stream.Stream;

/** Writes a manifest's entries, and its graph. */
record ManifestJson(NodeEntries entries) {
    /** Other tools find things by the values of these keys, which therefore stay whole where they merely contain a password. */
    private static final Set<String> NAMES = Set.of(
            "unique_id",
            "name",
            "resource_type",
            "package_name",
            "path",
            "original_file_path",
            "patch_path",
            "fqn",
            "database",
            "schema",
            "alias",
            "identifier",
            "relation_name",
            "source_name",
            "checksum",
            "language",
            "nodes",
            "macros",
            "sources",
            "package",
            "namespace",
            "column_name",
            "attached_node",
            "file_key_name",
            "model",
            "type",
            "maturity",
            "input",
            "format",
            "access",
            "group");
    /** Beneath these the keys are the user's own, but for {@link #NAMES_AMONG_USERS}. */
    private static final Set<String> USERS =
            Set.of("config", "unrendered_config", "meta", "source_meta", "kwargs", "rows", "owner");

    private static final Set<String> NAMES_AMONG_USERS = Set.of(
            "materialized",
            "severity",
            "column_name",
            "model",
            NodeEntries.FINGERPRINT,
            NodeEntries.OWN_ID,
            NodeEntries.PIPES);

    void write(Json json) {
        entries.sections()
                .forEach((name, listed) -> json.object(
                        name,
                        section -> listed.forEach(entry ->
                                section.object(entry.requiredText("unique_id"), fields -> write(fields, entry)))));
        Stream.of("selectors", "disabled", "group_map").forEach(name -> json.object(name, none -> {}));
        Dag dag = entries.manifest().dag();
        Set<String> ids = entries.manifest().nodes().keySet();
        json.object(
                "parent_map", map -> ids.forEach(id -> map.names(entries.idOf(id), entries.idsOf(dag.parentsOf(id)))));
        json.object(
                "child_map", map -> ids.forEach(id -> map.names(entries.idOf(id), entries.idsOf(dag.childrenOf(id)))));
    }

    static void write(Json json, Mapping entry) {
        write(json, entry, NAMES);
    }

    private static void write(Json json, Mapping entry, Set<String> names) {
        entry.entries().forEach((key, field) -> {
            if (field.value() instanceof Mapping inner && !key.equals(NodeEntries.PIPES)) {
                json.object(key, nested -> write(nested, inner, USERS.contains(key) ? NAMES_AMONG_USERS : names));
            } else {
                json.value(key, field.value(), names.contains(key));
            }
        });
    }
}
