package dev.sqlwarehouse.run.tests;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.config.TestConfig;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.RunRequest;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.run.locks.NodeLocks;
import dev.sqlwarehouse.sql.Relation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Manages the views in which tests keep their bad rows. They are dropped while a run works, so that none keeps a table from
 * being rebuilt.
 */
public record FailureViews(RunRequest request, WarehouseState warehouse, NodeLocks locks) {
    /** Returns the tests whose view exists, and that the run repeats or builds an ancestor of. */
    public static List<DataTest> inTheWay(Manifest manifest, Set<String> selected, WarehouseState warehouse) {
        List<DataTest> withViews = manifest.all(DataTest.class).stream()
                .filter(test -> test.failures().flatMap(warehouse::kindOf).equals(Optional.of(RelationKind.VIEW)))
                .toList();
        Set<String> reached =
                withViews.isEmpty() ? Set.of() : manifest.dag().withDescendants(selected, Integer.MAX_VALUE);
        return withViews.stream().filter(test -> reached.contains(test.id())).toList();
    }

    public void drop(Session session) {
        inTheWay(request.manifest(), request.selected(), warehouse)
                .forEach(test -> locks.ifFree(
                        session, test.failures().orElseThrow(), () -> locks.dropFailureView(session, test)));
    }

    /** Makes the views of the tests that ran, and those that were dropped. The bad rows of a node that was held back stay in a table. */
    public void create(Database database, List<NodeResult> results) {
        Map<String, NodeResult> byId = results.stream()
                .collect(Collectors.toMap(result -> result.node().id(), result -> result));
        Map<String, DataTest> tests = new LinkedHashMap<>();
        inTheWay(request.manifest(), request.selected(), warehouse).forEach(test -> tests.put(test.id(), test));
        for (NodeResult result : results) {
            if (result.node() instanceof DataTest test && result.status() != Status.SKIPPED) {
                tests.put(test.id(), test);
                if (result.status() == Status.ERROR
                        || test.owner()
                                .map(byId::get)
                                .filter(owner -> owner.status().isFailure())
                                .isPresent()) {
                    tests.remove(test.id());
                }
            }
        }
        tests.values().stream()
                .filter(test -> test.config().store() == TestConfig.FailureStore.VIEW
                        && !test.comparesRowCounts()
                        && !test.query().provisional())
                .forEach(test -> create(database, test));
    }

    private void create(Database database, DataTest test) {
        Relation view = test.failures().orElseThrow();
        try {
            database.useSession(session -> locks.ifFree(session, view, () -> {
                if (!database.isAlone()) {
                    locks.dropFailureView(session, test);
                }

                String query =
                        DataTestRunner.badRows(session, test, test.query().text());
                session.writer().discard(view, RelationKind.TABLE);
                // A sandbox's view could keep its base from rebuilding a table.
                session.execute((request.confinement().isSandbox() ? "create table " : "create view ")
                        + session.dialect().name(view) + " as\n" + query + "\n");
            }));
        } catch (WarehouseException failure) {
            request.log()
                    .warn("The view " + view + " of the test " + test.name() + " could not be made: "
                            + failure.getMessage());
        }
    }
}
