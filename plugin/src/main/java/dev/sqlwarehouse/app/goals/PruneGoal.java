package dev.sqlwarehouse.app.goals;

import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.app.Goal;
import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.run.Pruner;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import java.util.Map;

/** Lists, or drops, what the project built and no longer defines. */
public record PruneGoal(ProjectLoader project, Connector connector, Log log) {
    public void execute(boolean drops) {
        Manifest manifest = connector.warmingUp(project::manifest);
        try (Database database = drops ? connector.write(manifest, Goal.PRUNE) : connector.read()) {
            database.useSession(session -> {
                var pruner = new Pruner(
                        session,
                        manifest,
                        WarehouseState.read(session, manifest, connector.stateSchema()),
                        connector.stateSchema());
                Map<Relation, String> kept = drops ? pruner.drop() : Map.of();
                for (Owners.Owner orphan : pruner.orphans()) {
                    String what = orphan.relation() + " (" + orphan.kind() + ")";
                    String reason = kept.get(orphan.relation());
                    if (reason != null) {
                        log.warn("Kept " + what + ": " + reason);
                    } else {
                        log.info((drops ? "Dropped " : "No longer defined: ") + what);
                    }
                }
                if (pruner.orphans().isEmpty() || !drops) {
                    log.info(pruner.orphans().isEmpty() ? "Nothing to prune" : "Pass -Ddrop to drop these");
                }
            });
        }
    }
}
