package dev.sqlwarehouse.run;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Retries;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.run.templates.SessionReader;
import dev.sqlwarehouse.sql.SqlScanner;
import java.util.List;

/** Runs users' own statements, and blames a failure on the line that holds them. */
record HookRunner(Session session, Retries retries) {
    void run(List<Hook> hooks) {
        for (Hook written : hooks) {
            Hook hook = written.rendered(new SessionReader(session));
            if (SqlScanner.tokens(hook.sql().text()).isEmpty()) {
                continue;
            }
            if (session.isInTransaction() && hook.controlsTransactions()) {
                throw new WarehouseException(
                        hook.location(),
                        "a hook that reads the warehouse cannot begin or end the node's transaction",
                        "write it as {sql: ..., transaction: false}");
            }
            try {
                if (session.isInTransaction()) {
                    session.execute(hook.sql().text());
                } else {
                    // What went before it has been committed, so it alone is tried again.
                    retries.of(() -> session.execute(
                            session.dialect().hasTransactions()
                                    ? hook.selfContained()
                                    : hook.sql().text()));
                }
            } catch (DatabaseException failure) {
                if (failure.kind() != DatabaseException.Kind.REJECTED) {
                    throw failure;
                }
                throw new WarehouseException(hook.location(), "a hook failed: " + failure.getMessage(), "");
            }
        }
    }
}
