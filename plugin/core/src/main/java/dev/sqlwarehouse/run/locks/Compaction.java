package dev.sqlwarehouse.run.locks;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.materialize.lake.WantedTables;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Set;

/** Merges the small files that many writes leave in Iceberg tables. The old snapshots of users' tables stay, since they are history. */
public record Compaction(Session session, Planning planning, NodeLocks locks) {
    private static final int FEWEST_WRITES = 10;

    /** {@code hidden} are the plugin's own tables. */
    public void run(List<Relation> hidden) {
        session.catalog().iceberg().ifPresent(metadata -> {
            // A batch that broke off is undone from the old snapshots of its side tables.
            Set<String> needed = planning.manifest().all(Model.class).stream()
                    .flatMap(model -> planning.positions().batchInFlight(model.relation()).get().stream())
                    .flatMap(batch -> batch.sideTables().keySet().stream())
                    .collect(toSet());
            hidden.stream().filter(table -> !needed.contains(table.name())).forEach(table -> {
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
