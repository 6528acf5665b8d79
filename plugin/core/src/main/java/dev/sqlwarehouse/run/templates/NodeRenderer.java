package dev.sqlwarehouse.run.templates;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.WarehouseReader;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Gives a run's nodes the SQL to run. One that does not read the warehouse has it already. Several threads may use it at once. */
public final class NodeRenderer {
    private final Manifest manifest;
    private final Planning planning;
    private final Set<String> selected;
    private final Map<String, Node> rendered = new ConcurrentHashMap<>();
    private volatile Map<String, List<Column>> columns = new ConcurrentHashMap<>();

    public NodeRenderer(Planning planning, Set<String> selected) {
        this.selected = selected;
        this.manifest = planning.manifest();
        this.planning = planning;
    }

    public Set<String> selected() {
        return selected;
    }

    public boolean rendersAgain(Node node) {
        return manifest.secondRenderings().has(node);
    }

    /** {@code previews} stand in, by id, for nodes whose new rows are not yet published. */
    public Node render(Session session, Node node, SecondRenderings.Branches branches, Map<String, String> previews) {
        if (!rendersAgain(node)) {
            return node;
        }
        // A test may run before the node that it reads is published, and a name that is no hole may be anyone's.
        Predicate<Sql> settled = query -> node instanceof Buildable
                && !query.tablesRead().isEmpty()
                && !query.tablesRead().contains(node.id());
        Map<String, List<Column>> known = columns;
        return render(
                node,
                branches,
                new SessionReader(
                        session,
                        selected,
                        previews,
                        unbuiltSelf(node).or(id -> id.equals(node.id()) && startsAfresh(node, branches)),
                        query -> settled.test(query) ? Optional.of(known) : Optional.empty()));
    }

    public Node render(Node node, SecondRenderings.Branches branches, WarehouseReader reader) {
        Node own = again(node, branches, reader);
        if (!(node instanceof UnitTest)) {
            planning.manifest().inputsAndEphemeralsOf(node).stream()
                    .filter(input -> input.kind() == NodeKind.EPHEMERAL
                            && input.queries().get(0).provisional()
                            && !rendered.containsKey(input.id()))
                    .forEach(ephemeral -> again(ephemeral, SecondRenderings.Branches.FULL, reader));
        }
        return own;
    }

    private Node again(Node first, SecondRenderings.Branches branches, WarehouseReader reader) {
        Node second = requireNonNull(manifest.secondRenderings().nodes().get(first.id()))
                .render()
                .apply(reader, branches);
        rendered.put(first.id(), second);
        return second;
    }

    private static boolean startsAfresh(Node node, SecondRenderings.Branches branches) {
        return node.kind() == NodeKind.INCREMENTAL && branches.include(false);
    }

    /** Returns whether an id is that of the node's own relation, before its first build. */
    public Predicate<String> unbuiltSelf(Node node) {
        Node self = node instanceof UnitTest unit ? manifest.node(unit.modelId()) : node;
        return id -> id.equals(self.id())
                && self instanceof Buildable built
                && planning.catalog().existing(built.relation()).isEmpty();
    }

    /** Returns the node as it was last rendered. */
    public Node latest(Node node) {
        return rendered.getOrDefault(node.id(), node);
    }

    /** Returns all the nodes that it has rendered, with the ephemeral models in them. */
    public Collection<Node> rendered() {
        return rendered.values();
    }

    /** A hook may have altered any table. */
    public void forgetColumns() {
        columns = new ConcurrentHashMap<>();
    }
}
