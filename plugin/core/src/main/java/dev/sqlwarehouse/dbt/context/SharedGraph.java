package dev.sqlwarehouse.dbt.context;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Holds the linked project for all its renderings. As in dbt they share one {@code graph}, in which packages keep values for later. */
public final class SharedGraph {
    static final List<String> PARTS = List.of(
            "nodes",
            "sources",
            "exposures",
            "metrics",
            "groups",
            "semantic_models",
            "saved_queries",
            "unit_tests",
            "functions");

    private final Map<String, Set<String>> macrosByNode = new ConcurrentHashMap<>();
    private volatile Optional<NodeEntries> entries = Optional.empty();
    private @Nullable PyDict graph;

    public synchronized void link(NodeEntries linked) {
        entries = Optional.of(linked);
        graph = null;
    }

    NodeEntries entries() {
        return entries.orElseThrow();
    }

    Optional<Node> node(String id) {
        return entries.map(all -> all.manifest().nodes().get(id));
    }

    void noteCall(String node, String macro) {
        macrosByNode
                .computeIfAbsent(node, unused -> Collections.synchronizedSet(new LinkedHashSet<>()))
                .add(macro);
    }

    /** Returns the ids of the macros that a node's own text calls. */
    public List<String> macrosOf(String node) {
        return List.copyOf(macrosByNode.getOrDefault(node, Set.of()));
    }

    synchronized PyDict graph() {
        if (graph == null) {
            var all = new PyDict();
            Map<String, List<Mapping>> sections = entries().sections();
            for (String part : PARTS) {
                var byId = new PyDict();
                requireNonNull(sections.get(part))
                        .forEach(entry -> byId.with(entry.requiredText("unique_id"), dictOf(entry)));
                all.with(part, byId);
            }
            graph = all;
        }
        return graph;
    }

    /** What only the plugin reads is left out, and so is SQL that may not be what runs. */
    static PyDict dictOf(Mapping entry) {
        return (PyDict) PyValues.of(DbtYaml.without(entry, "compiled", "compiled_code")
                .with(
                        "config",
                        DbtYaml.without(
                                entry.mapping("config"),
                                NodeEntries.FINGERPRINT,
                                NodeEntries.OWN_ID,
                                NodeEntries.PIPES)));
    }
}
