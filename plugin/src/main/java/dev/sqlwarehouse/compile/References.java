package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.Suggestions;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What {@code ref} and {@code source} stand for. */
final class References {
    /** A node, and the SQL that reads it. */
    record Referent(String id, String sql, boolean enabled) {}

    private final Map<String, Referent> refs = new HashMap<>();
    private final Map<String, Map<String, Referent>> sources = new HashMap<>();
    private final Map<String, String> sqlById = new HashMap<>();
    private final Map<String, ChangeStream> streams = new HashMap<>();
    private final Suggestions nearRefs = new Suggestions(refs.keySet());
    private final Map<String, Suggestions> nearTables = new HashMap<>();

    void putRef(String name, Referent referent) {
        refs.put(name, referent);
        index(referent);
    }

    /** Returns false if the table was already declared. */
    boolean putSource(String source, String table, Referent referent) {
        index(referent);
        return sources.computeIfAbsent(source, unused -> new HashMap<>()).putIfAbsent(table, referent) == null;
    }

    /** Returns false if the name was taken. */
    boolean putStream(ChangeStream stream) {
        return streams.putIfAbsent(stream.name(), stream) == null;
    }

    ChangeStream stream(String name) {
        return Optional.ofNullable(streams.get(name))
                .orElseThrow(() -> new WarehouseException(
                        "there is no stream named '" + name + "'",
                        Spelling.suggest(name, streams.keySet(), "declare it under 'streams' in a YAML file")));
    }

    private void index(Referent referent) {
        sqlById.put(referent.id(), referent.enabled() ? referent.sql() : "");
    }

    /** Empty for a node that is disabled. */
    String sqlOf(String id) {
        return sqlById.getOrDefault(id, "");
    }

    Referent ref(String name) {
        Referent referent = refs.get(name);
        if (referent == null) {
            throw new WarehouseException(
                    "ref('" + name + "') names no model, seed or snapshot",
                    nearRefs.fix(name, "add models/" + name + ".sql, or read a raw table with source()"));
        }
        return referent;
    }

    Referent source(String source, String table) {
        Map<String, Referent> tables = sources.get(source);
        if (tables == null) {
            throw new WarehouseException(
                    "there is no source named '" + source + "'",
                    Spelling.suggest(source, sources.keySet(), "declare it under 'sources' in a YAML file"));
        }
        Referent referent = tables.get(table);
        if (referent == null) {
            throw new WarehouseException(
                    "the source '" + source + "' has no table '" + table + "'",
                    nearTables
                            .computeIfAbsent(source, unused -> new Suggestions(tables.keySet()))
                            .fix(table, "add it to the source's 'tables'"));
        }
        return referent;
    }
}
