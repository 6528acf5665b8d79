package dev.sqlwarehouse.app.goals;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.run.Pruner;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists, or drops, what the project built and no longer defines. */
public record PruneGoal(ProjectLoader project, Connector connector, Log log) {
    /** {@code select} holds the names of the only tables or nodes to take, or nothing. */
    public void execute(boolean drops, String select) {
        Manifest manifest = connector.warmingUp(project::manifest);
        List<String> names = Stream.of(select.split("[\\s,]+"))
                .filter(name -> !name.isEmpty())
                .toList();
        try (Database database = drops ? connector.write(manifest, Goal.PRUNE) : connector.read()) {
            database.useSession(session -> prune(
                    new Pruner(
                            session,
                            manifest,
                            WarehouseState.read(session, manifest, connector.stateSchema()),
                            connector.stateSchema()),
                    names,
                    drops));
        }
    }

    private void prune(Pruner pruner, List<String> names, boolean drops) {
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
        if (orphans.isEmpty() || !drops) {
            log.info(orphans.isEmpty() ? "Nothing to prune" : "Pass -Ddrop to drop these");
        }
    }

    private static boolean isCalled(Owners.Owner orphan, String name) {
        return Stream.of(
                        orphan.relation().name(),
                        orphan.relation().toString(),
                        orphan.nodeId().split("\\.", 3)[2])
                .anyMatch(name::equalsIgnoreCase);
    }
}
