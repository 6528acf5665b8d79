package dev.sqlwarehouse.run.locks;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.lock.LockKeys;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Holds what a piece of work writes. Where other runs have been seen, it first reads what they have done. */
public final class NodeLocks {
    private final Database database;
    private final WarehouseState warehouse;
    private final Planning planning;
    private final Set<String> schemas;

    public NodeLocks(Database database, WarehouseState warehouse, Planning planning) {
        this.database = database;
        this.warehouse = warehouse;
        this.planning = planning;
        this.schemas =
                WarehouseState.schemas(planning.manifest(), warehouse.state().name());
    }

    public static LockKeys keysOf(Manifest manifest, Collection<? extends Node> nodes) {
        return LockKeys.union(nodes.stream().map(node -> keysOf(manifest, node)).toList());
    }

    /** Inputs are read as if anyone could write to them. Only a change feed and its position must stay as they are for its reader. */
    private static LockKeys keysOf(Manifest manifest, Node node) {
        if (node instanceof DataTest test) {
            return new LockKeys(
                    Stream.concat(
                                    test.failures().map(LockKeys::keyOf).stream(),
                                    test.comparesRowCounts() ? Stream.of(LockKeys.keyOf(test.id())) : Stream.empty())
                            .collect(toSet()),
                    Set.of());
        }
        return node instanceof Buildable built && !built.isEphemeral()
                ? new LockKeys(
                        Set.of(LockKeys.keyOf(built.relation())),
                        Planning.isDynamic(node) ? feedsReadBy(manifest, node) : Set.of())
                : LockKeys.NONE;
    }

    private static Set<String> feedsReadBy(Manifest manifest, Node node) {
        Set<String> keys = new HashSet<>();
        Set<String> seen = new HashSet<>();
        for (Deque<Node> open = new ArrayDeque<>(manifest.inputsOf(node)); !open.isEmpty(); ) {
            Node input = open.remove();
            if (Planning.isDynamic(input)) {
                keys.add(LockKeys.keyOf(Planning.relationOf(input)));
            } else if (input.kind() == NodeKind.VIEW && seen.add(input.id())) {
                open.addAll(manifest.inputsOf(input));
            }
        }
        return keys;
    }

    /** Waits for a node and the tests that run with it. */
    public <T> T holding(Session session, Node node, List<Check> tests, Supplier<T> work) {
        List<Node> nodes = Stream.concat(Stream.of(node), tests.stream()).toList();
        LockKeys keys = keysOf(planning.manifest(), nodes);
        if (keys.equals(LockKeys.NONE)) {
            return work.get();
        }
        return database.holding(
                session,
                keys.shared().isEmpty() ? node.name() : node.name() + " or a dynamic table that it reads",
                keys,
                () -> {
                    if (catchUp(session)) {
                        // Another run may have ended meanwhile, and left a view where a test is about to keep its rows.
                        nodes.forEach(each -> dropFailureView(session, each));
                    }
                    return work.get();
                });
    }

    public void dropFailureView(Session session, Node node) {
        if (node instanceof DataTest test) {
            test.failures()
                    .flatMap(planning.catalog()::existing)
                    .filter(present -> present.kind() == RelationKind.VIEW)
                    .ifPresent(view -> session.writer().discard(view.relation(), RelationKind.VIEW));
        }
    }

    /** Does upkeep for a relation, unless another run holds it, which will then do the same when it ends. */
    public void ifFree(Session session, Relation relation, Runnable work) {
        database.ifFree(session, LockKeys.writing(LockKeys.keyOf(relation)), () -> caughtUp(session, work));
    }

    /** Does work on the schemas or the state schema, which all runs share. */
    public void inTurn(Session session, Runnable work) {
        database.inTurn(session, "the state schema", () -> caughtUp(session, work));
    }

    private Runnable caughtUp(Session session, Runnable work) {
        catchUp(session);
        work.run();
        return work;
    }

    /** Reads the positions alone, which is safe in the middle of a transaction. */
    public void catchUpOnPositions(Session session) {
        if (!database.isAlone()) {
            warehouse.positions().catchUp(session);
        }
    }

    /** Returns whether there was any need. */
    public boolean catchUp(Session session) {
        if (database.isAlone()) {
            return false;
        }
        listAgain(session);
        warehouse.owners().catchUp(session);
        warehouse.positions().catchUp(session);
        return true;
    }

    public void listAgain(Session session) {
        warehouse
                .state()
                .catchUp(planning.catalog().catchUp(() -> session.catalog().list(schemas)));
    }
}
