package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.ChangeStream;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.InputPosition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tells a planner what it may know of the nodes that its own node reads. */
public record Planning(
        Manifest manifest,
        Function<Model, Optional<Model>> currentView,
        Positions positions,
        Owners owners,
        Catalog catalog,
        InputCache cache,
        LogicChanges logic,
        HookWriters writers) {
    /** This is the cursor of a table that only pipes write. */
    public static final String LOAD_ID = "_load_id";

    /** Returns what planning the node may read: its inputs, and for a dynamic table also what lies behind those that are views. */
    public List<Node> readInPlanning(Node node) {
        List<Node> read = new ArrayList<>(manifest.inputsOf(node));
        for (int index = 0; isDynamic(node) && index < read.size(); index++) {
            asCurrentView(read.get(index)).stream()
                    .flatMap(view -> manifest.inputsOf(view).stream())
                    .filter(input -> !read.contains(input))
                    .toList()
                    .forEach(read::add);
        }
        return read;
    }

    /** Returns a query with the columns of a stream. */
    public static String shapeOf(Manifest manifest, ChangeStream stream, Dialect dialect) {
        return ChangeStream.shape(dialect.name(relationOf(manifest.node(stream.inputId()))), dialect);
    }

    public List<Relation> inputRelationsOf(Node node) {
        return manifest.inputsOf(node).stream().map(Planning::relationOf).toList();
    }

    public static Relation relationOf(Node input) {
        return input instanceof Source source ? source.relation() : ((Buildable) input).relation();
    }

    /** Returns the column that grows with each commit, where the user has promised that rows are only added. */
    public static Optional<String> cursorOf(Node input) {
        if (!(input instanceof Source source) || !source.appendOnly()) {
            return Optional.empty();
        }
        return Optional.of(source.cursor().orElse(LOAD_ID));
    }

    /** Returns the node as a view whose SQL in the database is known to be that in the project. */
    public Optional<Model> asCurrentView(Node input) {
        return input instanceof Model model
                        && model.materialization() instanceof Materialization.View
                        && !hasHooks(model)
                ? currentView.apply(model)
                : Optional.empty();
    }

    public static boolean isDynamic(Node node) {
        return node instanceof Model model && model.materialization() instanceof Materialization.Dynamic;
    }

    /** Returns whether a node is a dynamic table in the warehouse too, and nothing but its own refresh writes to it. */
    public boolean standsAsDynamic(Node node) {
        return isDynamic(node)
                && owners.of(relationOf(node))
                        .filter(owner -> owner.kind() == NodeKind.DYNAMIC)
                        .isPresent()
                && writers.otherThanItsOwn((Model) node).isEmpty();
    }

    /** Returns the steps that drop what a table keeps in the state schema, but for the side tables that it still {@code needs}. */
    public List<Step> dropSideTables(Relation owner, Dialect dialect, List<Relation> needs) {
        List<Relation> kept = needs.stream().map(dialect::identity).toList();
        return Step.writes(positions.sideTablesOf(owner, catalog.relations()).stream()
                .filter(table -> !kept.contains(table))
                .map(table -> "drop table if exists " + dialect.name(table))
                .toList());
    }

    /** Returns the dynamic tables that read a node, directly or through views. */
    public Set<Model> dynamicReadersOf(Node node) {
        Set<String> seen = new HashSet<>();
        Set<Model> readers = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Deque<String> open = new ArrayDeque<>(manifest.dag().childrenOf(node.id())); !open.isEmpty(); ) {
            if (manifest.node(open.remove()) instanceof Model child && seen.add(child.id())) {
                if (isDynamic(child)) {
                    readers.add(child);
                } else if (child.kind() == NodeKind.VIEW || child.isEphemeral()) {
                    open.addAll(manifest.dag().childrenOf(child.id()));
                }
            }
        }
        return readers;
    }

    /** Returns how far each dynamic table, and each stream that goes by a log, has read a node. */
    public Stream<InputPosition> positionsIn(Node input) {
        Stream<InputPosition> ofTables = dynamicReadersOf(input).stream()
                .flatMap(reader -> positions.ofDynamic(reader.relation()).get().input(input.id()).stream());
        Stream<InputPosition> ofStreams =
                manifest.dag().withDescendants(List.of(input.id()), Integer.MAX_VALUE).stream()
                        .flatMap(id -> manifest.node(id) instanceof Model model ? Stream.of(model) : Stream.empty())
                        .flatMap(model -> model.streams().stream()
                                .filter(stream -> stream.inputId().equals(input.id()))
                                .flatMap(stream -> Stream.ofNullable(positions
                                        .ofIncremental(model.relation())
                                        .get()
                                        .streams()
                                        .get(stream.name()))))
                        .flatMap(stream -> stream.log().stream());
        return Stream.concat(ofTables, ofStreams);
    }

    public static boolean hasHooks(Buildable node) {
        return !node.storage().hooks().isEmpty();
    }
}
