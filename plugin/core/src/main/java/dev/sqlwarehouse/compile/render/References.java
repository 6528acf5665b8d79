package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.Suggestions;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.ChangeStream;
import dev.sqlwarehouse.sql.Referent;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Holds what {@code ref} and {@code source} stand for. Several threads may ask at once, while nothing is put. */
public final class References {

    private final Map<String, Referent> refs = new HashMap<>();
    private final Map<String, Map<String, Referent>> sources = new HashMap<>();
    private final Map<String, Referent> byId = new HashMap<>();
    private final Set<String> disabled = new HashSet<>();
    private final Map<String, ChangeStream> streams = new HashMap<>();
    private final Suggestions nearRefs = new Suggestions(refs.keySet());
    private final Map<String, Suggestions> nearTables = new ConcurrentHashMap<>();

    private final Set<String> computedWith = ConcurrentHashMap.newKeySet();
    private final Map<String, Referent> deferred;

    public References(Map<String, Referent> deferred) {
        this.deferred = deferred;
    }

    public Set<String> computedWith() {
        return computedWith;
    }

    public void putRef(String name, Referent own, boolean enabled) {
        Referent referent = deferred.getOrDefault(own.id(), own);
        refs.put(name, referent);
        index(referent, enabled);
    }

    /** Returns false if the table was already declared. */
    public boolean putSource(String source, String table, Referent referent, boolean enabled) {
        index(referent, enabled);
        return sources.computeIfAbsent(source, unused -> new HashMap<>()).putIfAbsent(table, referent) == null;
    }

    /** Returns false if the name was taken. */
    public boolean putStream(ChangeStream stream, Referent referent) {
        index(referent, true);
        return streams.putIfAbsent(stream.name(), stream) == null;
    }

    ChangeStream stream(String name) {
        return Optional.ofNullable(streams.get(name))
                .orElseThrow(() -> new WarehouseException(
                        "there is no stream named '" + name + "'",
                        Spelling.suggest(name, streams.keySet(), "declare it under 'streams' in a YAML file")));
    }

    private void index(Referent referent, boolean enabled) {
        byId.put(referent.id(), referent);
        if (!enabled) {
            disabled.add(referent.id());
        }
    }

    /** The result is empty for what no template can name, such as a test. */
    public Optional<Referent> byId(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** Returns whether {@code ref} would give a disabled node. */
    public boolean namesDisabled(String name) {
        Referent referent = refs.get(name);
        return referent != null && isDisabled(referent.id());
    }

    public boolean isDisabled(String id) {
        return disabled.contains(id);
    }

    public Referent ref(String name) {
        Referent referent = refs.get(name);
        if (referent == null) {
            throw new WarehouseException(
                    "ref('" + name + "') names no model, seed or snapshot",
                    nearRefs.fix(name, "add models/" + name + ".sql, or read a raw table with source()"));
        }
        return referent;
    }

    public Referent source(String source, String table) {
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
