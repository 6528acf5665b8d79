package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.state.Positions;

/** This is the one way from a plan into the warehouse. It checks the lock first, and keeps the run's picture of the warehouse true. */
public record Publisher(Session session, Database database, Catalog catalog, Positions positions) {
    /** Applies the steps. Within a transaction, {@link #committed} is to follow once that has ended well. */
    public long apply(Plan plan) {
        if (plan.steps().isEmpty()) {
            return 0;
        }
        verifyLock();
        return session.during(Phase.PUBLISH, () -> session.writer().publish(plan.steps()));
    }

    public void committed(Plan plan) {
        positions.committed(plan.steps());
        catalog.published(plan.steps());
    }

    public void publish(Plan plan) {
        apply(plan);
        committed(plan);
    }

    public void verifyLock() {
        database.verifyLock();
    }
}
