package dev.sqlwarehouse.app;

import dev.sqlwarehouse.compile.Manifest;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.run.Pruner;
import dev.sqlwarehouse.run.Survey;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import java.util.Map;

/** Lists, or drops, what the project built and no longer defines. */
record PruneGoal(Workspace workspace) {
    void execute() {
        Manifest manifest = workspace.compileForDatabase();
        boolean drops =
                workspace.settings().flag(Setting.DROP) && !workspace.settings().flag(Setting.DRY_RUN);
        try (Database database = drops ? workspace.write(manifest, Goal.PRUNE) : workspace.read()) {
            database.useSession(session -> {
                var pruner = new Pruner(
                        session,
                        manifest,
                        Survey.take(session, manifest, workspace.stateSchema()),
                        workspace.stateSchema());
                Map<Relation, String> kept = drops ? pruner.drop() : Map.of();
                for (Owners.Owner orphan : pruner.orphans()) {
                    String what = orphan.relation() + " (" + orphan.kind() + ")";
                    String reason = kept.get(orphan.relation());
                    if (reason != null) {
                        workspace.log().warn("Kept " + what + ": " + reason);
                    } else {
                        workspace.log().info((drops ? "Dropped " : "No longer defined: ") + what);
                    }
                }
                if (pruner.orphans().isEmpty() || !drops) {
                    workspace.log().info(pruner.orphans().isEmpty() ? "Nothing to prune" : "Pass -Ddrop to drop these");
                }
            });
        }
    }
}
