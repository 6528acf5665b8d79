package dev.sqlwarehouse.compile;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Placement;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.Seed;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Makes a compiled project read some of its nodes from other relations, by binding its holes anew. */
public final class Deferral {
    private final Map<String, Referent> referents = new HashMap<>();

    /** {@code elsewhere} has the other relation of each of these nodes, by id. */
    public Deferral(Manifest manifest, Map<String, Relation> elsewhere, CompileSettings settings) {
        var placement = new Placement(settings);
        manifest.stored(elsewhere.keySet())
                .forEach(node -> referents.put(
                        node.id(),
                        placement.referent(
                                node.id(),
                                requireNonNull(elsewhere.get(node.id())),
                                node.relation().name())));
    }

    /** No hole reaches what a template computed from a name, such as its schema alone, or has yet to render. Only then is it compiled again. */
    public Manifest apply(Manifest own, Function<Map<String, Referent>, Manifest> compiler) {
        Manifest manifest = Collections.disjoint(own.namesComputedWith(), referents.keySet())
                        && own.secondRenderings().isEmpty()
                ? own
                : compiler.apply(referents);
        Map<String, Node> nodes = new LinkedHashMap<>();
        manifest.nodes().forEach((id, node) -> nodes.put(id, node(node)));
        return new Manifest(
                manifest.project(),
                Collections.unmodifiableMap(nodes),
                manifest.dag(),
                hooks(manifest.onRunStart()),
                hooks(manifest.onRunEnd()),
                manifest.namesComputedWith(),
                manifest.secondRenderings(),
                manifest.provenance());
    }

    public Map<String, Referent> referents() {
        return referents;
    }

    public Query apply(Query query) {
        return query.rebind(referents);
    }

    private Node node(Node node) {
        NodeInfo own = node.info();
        var info = new NodeInfo(
                own.id(),
                own.name(),
                own.location(),
                own.folders(),
                own.parents(),
                own.config(),
                own.properties(),
                own.definition().rebind(referents));
        if (node instanceof Model model) {
            return new Model(
                    info,
                    storage(model),
                    model.materialization(),
                    apply(model.query()),
                    apply(model.incrementalQuery()),
                    model.logic().rebind(referents),
                    model.streams());
        }
        if (node instanceof Snapshot snapshot) {
            return new Snapshot(info, storage(snapshot), snapshot.config(), apply(snapshot.query()));
        }
        if (node instanceof Seed seed) {
            return new Seed(info, storage(seed), seed.file(), seed.options());
        }
        if (node instanceof DataTest test) {
            return new DataTest(
                    info, apply(test.query()), test.owner(), test.generic(), test.config(), test.failures());
        }
        if (node instanceof UnitTest test) {
            List<UnitTest.Given> givens = test.givens().stream()
                    .map(given -> new UnitTest.Given(
                            given.input(), given.cte(), given.shape().rebind(referents), given.rows()))
                    .toList();
            return new UnitTest(info, test.modelId(), apply(test.query()), givens, test.expected());
        }
        return node;
    }

    private Storage storage(Buildable node) {
        Storage storage = node.storage();
        return new Storage(
                Optional.ofNullable(referents.get(node.id()))
                        .map(Referent::relation)
                        .orElse(storage.relation()),
                storage.reachesOutside(),
                storage.options(),
                hooks(storage.hooks()),
                hooks(storage.incrementalHooks()),
                storage.grants(),
                storage.comments(),
                storage.contract());
    }

    private List<Hook> hooks(List<Hook> hooks) {
        return hooks.stream()
                .map(hook -> hook.with(hook.sql().rebind(referents)))
                .toList();
    }

    private Hooks hooks(Hooks hooks) {
        return new Hooks(hooks(hooks.before()), hooks(hooks.after()));
    }
}
