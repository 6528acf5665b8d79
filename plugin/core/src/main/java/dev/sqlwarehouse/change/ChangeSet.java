package dev.sqlwarehouse.change;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.lineage.ColumnId;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.graph.Dag;
import dev.sqlwarehouse.lineage.LogicTracer;
import dev.sqlwarehouse.lineage.TracedLogic;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.NodeLogic;
import dev.sqlwarehouse.state.Owners;
import dev.sqlwarehouse.state.RunHistory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the nodes that differ from a baseline, and those that this reaches by column lineage. What is not understood counts as reached. */
public final class ChangeSet {
    private final Manifest manifest;
    private final Baseline base;
    private final RunHistory history;
    private final Set<String> unfinished;
    private final Map<String, String> fillers = new HashMap<>();
    private final Map<String, NodeLogic> recorded = new HashMap<>();
    private final Map<String, Change> changes = new LinkedHashMap<>();
    private final LogicTracer today;

    public ChangeSet(Manifest manifest, Baseline base, Session session) {
        this.manifest = manifest;
        this.base = base;
        this.history = base.warehouse().history();
        this.unfinished = UnfinishedChanges.of(manifest, history, history.lastChanges(session));
        this.today = new LogicTracer(
                id -> current(id).map(now -> now.asStored(isUpset((Buildable) manifest.node(id), now))),
                id -> Optional.empty(),
                this::fillerOf,
                Map.of());
        findFillers();
        List<Buildable> stored = manifest.stored(manifest.nodes().keySet()).stream()
                .filter(node -> !(node instanceof Pipe))
                .toList();
        Map<String, String> earlier = new HashMap<>();
        base.owners().stream()
                .map(Owners.Owner::nodeId)
                .filter(id -> !manifest.nodes().containsKey(id) || !history.isCurrent(manifest.node(id)))
                .forEach(id -> history.lastSuccess(id).ifPresent(entry -> earlier.put(id, entry.fingerprint())));
        recorded.putAll(base.warehouse().logic().read(earlier, session::query));
        recorded.replaceAll((id, version) ->
                manifest.nodes().containsKey(id) ? version.assumingSurroundingsOf(manifest.node(id)) : version);
        Dag dag = manifest.dag()
                .with(manifest.dag()
                        .acyclicAmong(fillers.entrySet().stream()
                                .map(source -> new Dag.Edge(source.getValue(), source.getKey()))
                                .toList()));
        Set<String> touched = dag.withDescendants(
                stored.stream().filter(node -> !isAsBuilt(node)).map(Node::id).toList(), Integer.MAX_VALUE);
        var past = new LogicTracer(
                id -> Optional.of(versionInBase(id).asStored(false)),
                id -> manifest.nodes().containsKey(id) && !touched.contains(id)
                        ? Optional.of(today.of(id))
                        : Optional.empty(),
                this::fillerOf,
                LogicTracer.laterIds(manifest));
        dag.order().stream()
                .filter(touched::contains)
                .map(manifest::node)
                .filter(node -> node instanceof Buildable && node.runs())
                .forEach(node -> compare((Buildable) node, past).ifPresent(change -> changes.put(node.id(), change)));
    }

    /** A source may be another name for a seed's or a model's relation, in either warehouse. */
    private void findFillers() {
        Map<Relation, String> inBase = new HashMap<>();
        base.owners()
                .forEach(owner -> inBase.put(base.warehouse().dialect().identity(owner.relation()), owner.nodeId()));
        for (Source source : manifest.all(Source.class)) {
            Stream.concat(
                            manifest.dag().parentsOf(source.id()).stream(),
                            Stream.ofNullable(
                                    inBase.get(base.warehouse().dialect().identity(source.relation()))))
                    .filter(id -> manifest.nodes().get(id) instanceof Buildable filler
                            && !(filler instanceof Pipe)
                            && filler.runs())
                    .findFirst()
                    .ifPresent(filler -> fillers.put(source.id(), filler));
        }
    }

    Optional<String> fillerOf(String source) {
        return Optional.ofNullable(fillers.get(source));
    }

    /** Returns the changes in the order of a build. */
    public Collection<Change> all() {
        return changes.values();
    }

    public boolean has(String id) {
        return changes.containsKey(id);
    }

    /** Returns whether a test is new or changed, or reads something that differs. */
    public boolean concerns(Check test) {
        return !history.isCurrent(test)
                || unfinished.contains(test.id())
                || manifest.inputsOf(test).stream()
                        .anyMatch(input -> has(fillerOf(input.id()).orElse(input.id())));
    }

    private boolean isAsBuilt(Buildable node) {
        return history.isCurrent(node)
                && !unfinished.contains(node.id())
                && base.built(node).isPresent();
    }

    private Optional<NodeLogic> current(String id) {
        return manifest.nodes().get(id) instanceof Buildable node
                ? Optional.of(NodeLogic.of(manifest, node))
                : Optional.empty();
    }

    private NodeLogic versionInBase(String id) {
        if (manifest.nodes().get(id) instanceof Buildable node && isAsBuilt(node)) {
            return NodeLogic.of(manifest, node);
        }
        NodeLogic stored = recorded.get(id);
        // A build that failed may have published.
        return stored == null || unfinished.contains(id)
                ? NodeLogic.unknown("")
                : current(id).map(stored::alignedWith).orElse(stored);
    }

    private Optional<Change> compare(Buildable node, LogicTracer past) {
        NodeLogic logic = NodeLogic.of(manifest, node);
        Optional<String> builtAs = base.built(node)
                .map(Owners.Owner::nodeId)
                .filter(id -> history.lastSuccess(id).isPresent());
        if (builtAs.isEmpty()) {
            return Optional.of(new Change(node, Change.Kind.NEW, Optional.empty(), logic, true, Set.of(), Set.of()));
        }
        TracedLogic now = today.of(node.id());
        TracedLogic before = past.of(builtAs.get());
        Optional<NodeLogic> version = history.isCurrent(node)
                ? Optional.of(logic)
                : Optional.ofNullable(recorded.get(builtAs.get())).map(stored -> stored.alignedWith(logic));
        boolean edited = !builtAs.get().equals(node.id())
                || version.filter(old -> LogicTracer.wordsOf(old) == LogicTracer.wordsOf(logic)
                                && old.settings().equals(logic.settings())
                                && old.surroundings().equals(logic.surroundings())
                                && tablesOf(old).equals(tablesOf(logic)))
                        .isEmpty();
        if (!edited
                && !unfinished.contains(node.id())
                && now.result() == before.result()
                && now.named() == before.named()) {
            return Optional.empty();
        }
        Set<String> causes = causesOf(logic, now, before);
        return Optional.of(new Change(
                node,
                edited
                        ? Change.Kind.CHANGED
                        : unfinished.contains(node.id()) ? Change.Kind.UNFINISHED : Change.Kind.REACHED,
                version,
                logic,
                !now.hasRowsOf(before),
                now.columnsChangedSince(before, node.describedColumns()),
                causes));
    }

    /** A source that a node fills has another table in a sandbox. */
    private Map<String, String> tablesOf(NodeLogic version) {
        Map<String, String> tables = new HashMap<>(version.inputs());
        tables.replaceAll((id, table) -> fillers.getOrDefault(id, table));
        return tables;
    }

    private Set<String> causesOf(NodeLogic logic, TracedLogic now, TracedLogic before) {
        List<Change> above = new ArrayList<>();
        List<Change> used = new ArrayList<>();
        for (String input : logic.inputs().keySet()) {
            Change change = changes.get(fillerOf(input).orElse(input));
            if (change != null) {
                above.add(change);
                if (change.rows()
                        || change.columns().stream()
                                .map(name -> new ColumnId(input, name))
                                .anyMatch(column -> now.used().contains(column)
                                        || before.used().contains(column))) {
                    used.add(change);
                }
            }
        }
        boolean readsOtherwise = now.result() != before.result() || now.named() != before.named();
        Set<String> causes = new TreeSet<>();
        for (Change change :
                used.isEmpty() && readsOtherwise && LogicTracer.wordsOf(logic) == before.words() ? above : used) {
            causes.addAll(change.causes());
            if (change.kind() != Change.Kind.REACHED) {
                causes.add(change.node().id());
            }
        }
        return causes;
    }

    /** Returns the nodes that the base has in another schema than the project gives them, though they ask for the same one as before. */
    public Map<String, Relation> placesInBase() {
        Map<String, Relation> places = new HashMap<>();
        for (Buildable node : manifest.stored(manifest.nodes().keySet())) {

            base.built(node)
                    .map(owner -> owner.relation().sibling(node.relation().name()))
                    .filter(relation -> !asksForAnotherSchema(node) && !relation.equals(node.relation()))
                    .ifPresent(relation -> places.put(node.id(), relation));
        }
        return places;
    }

    private Optional<NodeLogic> recordOf(Buildable node) {
        return base.built(node).map(owner -> recorded.get(owner.nodeId()));
    }

    private boolean asksForAnotherSchema(Buildable node) {
        Map<String, String> now = node.info().config().effective();
        return recordOf(node)
                .filter(before -> Stream.of("schema", "target_schema")
                        .anyMatch(key -> !before.config().getOrDefault(key, "").equals(now.getOrDefault(key, ""))))
                .isPresent();
    }

    /** Returns what was last built for the node, unless a build would leave that behind and begin another relation. */
    public Optional<Owners.Owner> continued(Buildable node) {
        return base.built(node)
                .filter(owner -> !asksForAnotherSchema(node)
                        && Stream.concat(Stream.of(node.relation().name()), node.info().config().renamedFrom().stream())
                                .anyMatch(owner.relation().name()::equalsIgnoreCase));
    }

    /** Returns whether its table may differ throughout, though lineage sees no cause. */
    private boolean isUpset(Buildable node, NodeLogic now) {
        return recordOf(node)
                .filter(before -> now.respells(before)
                        || (before.traits().keepsHistory() && continued(node).isEmpty()))
                .isPresent();
    }

    /** Returns what no node goes on with. */
    public List<Owners.Owner> removed() {
        Set<Owners.Owner> kept = manifest.stored(manifest.nodes().keySet()).stream()
                .flatMap(node -> continued(node).stream())
                .collect(toSet());
        Dialect dialect = base.warehouse().dialect();
        Set<Relation> defined = Stream.concat(
                        manifest.written(manifest.nodes().keySet()).stream(),
                        manifest.all(Source.class).stream().map(Source::relation))
                .map(dialect::identity)
                .collect(toSet());
        return base.owners().stream()
                .filter(owner -> !kept.contains(owner) && !defined.contains(dialect.identity(owner.relation())))
                .toList();
    }
}
