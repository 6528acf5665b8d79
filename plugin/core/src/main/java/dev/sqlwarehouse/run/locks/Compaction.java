package dev.sqlwarehouse.run.locks;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.materialize.lake.WantedTables;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;

/** Merges the small files that many writes leave in Iceberg tables. The old snapshots of users' tables stay, since they are history. */
public record Compaction(Session session, Planning planning, NodeLocks locks) {
    private static final int FEWEST_WRITES = 10;

    /** {@code hidden} are the plugin's own tables. */
    public void run(List<Relation> hidden) {
        session.catalog().iceberg().ifPresent(metadata -> {
            hidden.forEach(table -> {
                session.writer().expireSnapshots(table);
                session.writer().compact(table);
            });
            List<Relation> built = planning.manifest().all(Buildable.class).stream()
                    .filter(node -> node.kind() != NodeKind.VIEW
                            && node.kind() != NodeKind.TABLE
                            && node.kind() != NodeKind.SEED)
                    .map(Buildable::relation)
                    .filter(table -> WantedTables.isTable(planning.catalog(), table)
                            && planning.owners().of(table).isPresent())
                    .distinct()
                    .toList();
            metadata.logsOf(built).forEach((table, log) -> {
                if (log.writesSinceCompaction() >= FEWEST_WRITES) {
                    locks.ifFree(session, table, () -> session.writer().compact(table));
                }
            });
        });
    }
}
