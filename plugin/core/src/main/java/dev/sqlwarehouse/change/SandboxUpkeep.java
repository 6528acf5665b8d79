package dev.sqlwarehouse.change;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.run.ScratchCleanup;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.SandboxMark;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Makes a sandbox ready for a run. The caller holds its lock, and reads its state anew after each of these. */
public record SandboxUpkeep(Sandbox sandbox, Manifest manifest, Database database, WarehouseState warehouse, Log log) {
    /** Takes its schemas, and drops what an earlier push left. */
    public void clear(Session session) {
        String stateSchema = warehouse.state().name();
        if (!warehouse.hasSchema(stateSchema)) {
            session.writer().createSchema(stateSchema);
        }
        warehouse.positions().prepare(session);
        List<Step> mark = warehouse
                .positions()
                .sandbox()
                .saveIfChanged(Optional.of(new SandboxMark(sandbox.base().schema(), sandbox.schemas())));
        if (!mark.isEmpty()) {
            session.writer().publish(mark);
        }
        List<Relation> outdated = sandbox.outdated(manifest, warehouse);
        Map<Relation, RelationKind> doomed = new LinkedHashMap<>();
        for (Relation relation : outdated) {
            doomed.put(relation, warehouse.kindOf(relation).orElseThrow());
            warehouse
                    .positions()
                    .sideTablesOf(relation, warehouse.listing().relations().keySet())
                    .forEach(side -> doomed.put(side, RelationKind.TABLE));
        }
        database.verifyLock();
        ScratchCleanup.dropAll(session, doomed).forEach((relation, reason) -> {
            throw new WarehouseException(
                    relation + " is from an earlier push, and cannot be dropped: " + reason, "drop what reads it");
        });
        warehouse.owners().release(session, outdated);
        manifest.all(Pipe.class).stream()
                .filter(pipe -> !sandbox.base().warehouse().history().isCurrent(pipe)
                        || pipe.describedColumns().stream()
                                .anyMatch(column -> column.renamedFrom().isPresent()))
                .forEach(pipe -> log.info("The pipe " + pipe.name() + " does not run in a sandbox, so "
                        + pipe.relation() + " is read as it is, without new or renamed columns"));
        if (!outdated.isEmpty()) {
            log.info("Dropped what an earlier build left: "
                    + outdated.stream().map(Relation::toString).collect(joining(", ")));
        }
    }

    /** Gives the nodes that keep history a copy of the base's table, with its positions. A dynamic table is made from its inputs. */
    public void start(Session session, Set<String> selected, boolean fullRefresh) {
        List<Buildable> absent = manifest.stored(selected).stream()
                .filter(node -> warehouse.kindOf(node.relation()).isEmpty())
                .toList();
        absent.stream()
                .map(node -> node.relation().schema())
                .distinct()
                .filter(name -> !warehouse.hasSchema(name))
                .forEach(session.writer()::createSchema);
        session.writer()
                .publish(absent.stream()
                        .map(node -> sandbox.expect(node, warehouse))
                        .toList());
        warehouse.owners().claim(session, manifest.project(), absent);
        Map<Buildable, Relation> copies = new LinkedHashMap<>();
        absent.stream()
                .filter(node -> node instanceof Snapshot
                        || (node.builds().keepsHistory()
                                && !node.info().config().fullRefresh().orElse(fullRefresh)))
                .forEach(node -> sandbox.changes()
                        .continued(node)
                        .map(Owners.Owner::relation)
                        .filter(table ->
                                sandbox.base().warehouse().kindOf(table).equals(Optional.of(RelationKind.TABLE)))
                        .ifPresent(table -> copies.put(node, table)));
        if (!copies.isEmpty()) {
            warehouse.logic().adopt(session, sandbox.base().warehouse().logic());
        }
        copies.forEach((node, table) -> {
            log.info("Copying " + table + " into the sandbox");
            database.verifyLock();
            copy(session, table, node);
        });
    }

    /** The base may be running. Without a snapshot, the position is read first, since reading some rows again does no harm there. */
    private void copy(Session session, Relation table, Buildable node) {
        WarehouseState base = sandbox.base().warehouse();
        Dialect dialect = session.dialect();
        if (base.positions().batchInFlight(table).get().isPresent()) {
            throw new WarehouseException(
                    node.info().location(),
                    "the last batch of " + table + " has not ended, so a sandbox cannot go on from it",
                    "run that model in the base first");
        }
        List<Relation> sides =
                base.positions().sideTablesOf(table, base.listing().relations().keySet());
        session.atOneInstant(Stream.concat(Stream.of(table), sides.stream()).toList(), () -> {
            List<Step> steps = new ArrayList<>();
            steps.add(warehouse.positions().copy(new Positions(session, base.state()), table, node.relation()));
            sides.forEach(side -> steps.addAll(Step.writes(dialect.overwrite(
                    warehouse.positions().sideTableLike(node.relation(), side),
                    "select * from " + dialect.name(side)))));
            steps.add(new Step.Write(dialect.createTable(
                    node.relation(),
                    "select * from " + dialect.name(table),
                    node.storage().options())));
            return session.writer().publish(steps);
        });
        session.writer().refreshStatistics(node.relation());
    }
}
