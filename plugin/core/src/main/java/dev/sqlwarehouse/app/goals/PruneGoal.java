package dev.sqlwarehouse.app.goals;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.materialize.changes.SourceLog;
import dev.sqlwarehouse.materialize.mirror.Mirrors;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.run.Pruner;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.MirrorState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists, or drops, what the project built and no longer defines. */
public record PruneGoal(ProjectLoader project, Connector connector, Mirrors mirrors, Log log) {
    /** {@code select} holds the names of the only tables or nodes to take, or nothing. */
    public void execute(boolean drops, String select) {
        Manifest manifest = connector.warmingUp(project::manifest);
        List<String> names = Stream.of(select.split("[\\s,]+"))
                .filter(name -> !name.isEmpty())
                .toList();
        try (Database database = drops ? connector.write(manifest, Goal.PRUNE) : connector.read()) {
            database.useSession(session -> {
                WarehouseState warehouse = WarehouseState.read(session, manifest, connector.stateSchema());
                int found = prune(new Pruner(session, manifest, warehouse, connector.stateSchema()), names, drops)
                        + (names.isEmpty()
                                ? pruneSlots(session, manifest, warehouse.positions(), drops)
                                        + pruneTriggers(session, warehouse.planning(session, manifest, Set.of()), drops)
                                : 0);
                if (found == 0 || !drops) {
                    log.info(found == 0 ? "Nothing to prune" : "Pass -Ddrop to drop these");
                }
            });
        }
    }

    private int pruneSlots(Session session, Manifest manifest, Positions positions, boolean drops) {
        List<MirrorState.Slot> unused = mirrors.unused(manifest, positions);
        for (MirrorState.Slot slot : unused) {
            String what = "the replication slot " + slot.name() + " on " + slot.address();
            try {
                if (drops) {
                    List<Step> steps = mirrors.drop(slot, manifest, positions);
                    session.writer().publish(steps);
                    positions.committed(steps);
                }
                log.info((drops ? "Dropped " : "No longer used: ") + what);
            } catch (WarehouseException failure) {
                log.warn("Kept " + what + ": " + failure.problems().get(0).cause()
                        + ". There, run: select pg_drop_replication_slot('%1$s'); drop publication %1$s"
                                .formatted(slot.name()));
            }
        }
        return unused.size();
    }

    private int pruneTriggers(Session session, Planning planning, boolean drops) {
        List<Relation> unused = SourceLog.unused(planning, session.dialect());
        for (Relation name : unused) {
            session.dialect()
                    .triggerLog(name, name)
                    .filter(triggers -> drops)
                    .ifPresent(triggers -> triggers.drop(session));
            log.info((drops ? "Dropped " : "No longer used: ") + name + ", and the triggers that fill it");
        }
        return unused.size();
    }

    /** Returns how many relations it found. */
    private int prune(Pruner pruner, List<String> names, boolean drops) {
        for (String name : names) {
            if (pruner.orphans().stream().noneMatch(orphan -> isCalled(orphan, name))) {
                throw new WarehouseException(
                        "-Dselect names '" + name + "', which is nothing that prune lists",
                        Spelling.suggest(
                                name,
                                pruner.orphans().stream()
                                        .map(orphan -> orphan.relation().name())
                                        .toList(),
                                "prune takes plain names of tables that are no longer defined"));
            }
        }
        Predicate<Owners.Owner> named = orphan -> names.stream().anyMatch(name -> isCalled(orphan, name));
        List<Owners.Owner> orphans = pruner.orphans().stream()
                .filter(orphan -> names.isEmpty() || named.test(orphan))
                .toList();
        Map<Relation, String> kept = new HashMap<>(pruner.irreplaceable(orphans, named));
        if (drops) {
            kept.putAll(pruner.drop(orphans.stream()
                    .map(Owners.Owner::relation)
                    .filter(relation -> !kept.containsKey(relation))
                    .toList()));
        }
        for (Owners.Owner orphan : orphans) {
            String what = orphan.relation() + " (" + orphan.kind() + ")";
            String reason = kept.get(orphan.relation());
            if (drops && reason != null) {
                log.warn("Kept " + what + ": " + reason);
            } else {
                log.info((drops ? "Dropped " : "No longer defined: ")
                        + what
                        + (reason == null ? "" : ", which stays: " + reason));
            }
        }
        return orphans.size();
    }

    private static boolean isCalled(Owners.Owner orphan, String name) {
        return Stream.of(
                        orphan.relation().name(),
                        orphan.relation().toString(),
                        orphan.nodeId().split("\\.", 3)[2])
                .anyMatch(name::equalsIgnoreCase);
    }
}
