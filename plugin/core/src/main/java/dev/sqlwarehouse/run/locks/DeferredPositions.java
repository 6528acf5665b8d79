package dev.sqlwarehouse.run.locks;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.materialize.lake.Settlement;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Publisher;
import java.time.Duration;

/** Stores the positions that a run's dynamic tables have deferred: at its end, and now and then, since a kill loses those that wait. */
public final class DeferredPositions {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private final Planning planning;
    private final Database database;
    private long storedAt = System.nanoTime();

    public DeferredPositions(Planning planning, Database database) {
        this.planning = planning;
        this.database = database;
    }

    public synchronized void store(Session session) {
        storedAt = System.nanoTime();
        session.catalog()
                .iceberg()
                .ifPresent(metadata -> new Publisher(session, database, planning.catalog(), planning.positions())
                        .publish(Plan.withoutPreview(new Settlement(planning, metadata).steps())));
    }

    /** A failure here is no node's, and the end of the run tries again. */
    public synchronized void storeIfDue(Session session, Log log) {
        try {
            if (System.nanoTime() - storedAt > LONGEST_WAIT.toNanos()) {
                store(session);
            }
        } catch (WarehouseException failure) {
            log.debug("The positions could not be stored yet: " + failure.getMessage());
        }
    }
}
