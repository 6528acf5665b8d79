package dev.sqlwarehouse.run;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Publisher;
import dev.sqlwarehouse.run.locks.NodeLocks;
import dev.sqlwarehouse.state.RunHistory;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Keeps the SQL of a run for people to read and for later runs to compare with. A failure to do so fails no run. */
record SqlRecords(RunRequest request, Database database, WarehouseState warehouse, Secrets secrets, NodeLocks locks) {
    /**
     * Returns the steps that record a view's SQL. A dynamic table looks through a view by that SQL, so without
     * transactions it is first forgotten, and is unknown for as long as the two may differ.
     */
    List<Step> ofView(Node view, Publisher publisher) {
        List<Step> save = warehouse.lastSql().save(view, secrets);
        if (save.isEmpty() || warehouse.dialect().hasTransactions()) {
            return save;
        }
        publisher.publish(Plan.withoutPreview(List.of(warehouse.lastSql().forget(view))));
        return warehouse.lastSql().save(view, secrets);
    }

    /** A view's SQL has been recorded with the view. */
    void rendered(Collection<Node> nodes) {
        List<Node> recorded = nodes.stream()
                .filter(node -> node.kind() != NodeKind.VIEW && node.kind() != NodeKind.UNIT_TEST)
                .toList();
        if (!recorded.isEmpty()) {
            write(
                    session -> session.writer()
                            .publish(recorded.stream()
                                    .flatMap(node -> warehouse.lastSql().save(node, secrets).stream())
                                    .toList()),
                    "the site will show older SQL");
        }
    }

    /** This includes the nodes that an earlier run built as they are, since that may have kept no record. */
    void built(List<NodeResult> results) {
        Manifest manifest = request.manifest();
        Set<String> succeeded = results.stream()
                .filter(result -> result.status().isSuccess())
                .map(result -> result.node().id())
                .collect(toSet());
        List<Buildable> nodes = manifest.stored(manifest.nodes().keySet()).stream()
                .filter(node -> !(node instanceof Pipe)
                        && (succeeded.contains(node.id()) || warehouse.history().isCurrent(node)))
                .toList();
        write(
                session -> {
                    if (warehouse.history().isEvery(RunHistory.RUNS_KEPT)) {
                        warehouse.logic().trim(session);
                    }
                    warehouse.logic().record(session, manifest, nodes, secrets);
                },
                "the next change will count as one of all columns");
    }

    private void write(Consumer<Session> work, String consequence) {
        try {
            database.useSession(session -> locks.inTurn(session, () -> work.accept(session)));
        } catch (WarehouseException failure) {
            request.log()
                    .warn("The SQL that ran could not be recorded, so " + consequence + ": " + failure.getMessage());
        }
    }
}
