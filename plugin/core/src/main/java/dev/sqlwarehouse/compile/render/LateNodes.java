package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.WarehouseReader;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Gathers the nodes that are rendered again just before they run. Several threads may add at once. */
public final class LateNodes {
    private final Renderer renderer;
    private final Ephemerals ephemerals;
    private final Map<String, SecondRenderings.OfNode> byId = new ConcurrentHashMap<>();
    private final Map<String, SecondRenderings.Script> scripts = new ConcurrentHashMap<>();
    private volatile boolean hasHooks;

    public LateNodes(Renderer renderer, Ephemerals ephemerals) {
        this.renderer = renderer;
        this.ephemerals = ephemerals;
    }

    public void add(Node first, List<Referent> named, BiFunction<SecondPass, SecondRenderings.Branches, Node> again) {
        byId.put(
                first.id(),
                new SecondRenderings.OfNode(named, (reader, branches) -> again.apply(pass(reader), branches)));
    }

    public void addScript(String id, Conventions.Script script) {
        scripts.put(
                id,
                (rendered, writer) ->
                        script.run(rendered, pass(writer).renderer(any -> true).scope(id, false)));
    }

    public boolean has(String id) {
        return byId.containsKey(id);
    }

    public SecondPass pass(WarehouseReader reader) {
        return new SecondPass(renderer, ephemerals, reader);
    }

    /** Notes a hook that is rendered again, and gives the way to do that. */
    public Function<WarehouseReader, Sql> addHook(Function<SecondPass, Sql> again) {
        hasHooks = true;
        return reader -> again.apply(pass(reader));
    }

    public SecondRenderings all() {
        return new SecondRenderings(Collections.unmodifiableMap(byId), hasHooks, Collections.unmodifiableMap(scripts));
    }

    public void forget(String id) {
        byId.remove(id);
        scripts.remove(id);
    }
}
