package dev.sqlwarehouse.run;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Retries;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.run.templates.Confinement;
import dev.sqlwarehouse.run.templates.SessionWriter;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.template.WarehouseWriter;
import java.util.List;
import java.util.Optional;

/** Runs users' own statements, and blames a failure on the line that holds them. */
record HookRunner(Session session, Retries retries, Confinement confinement, List<NodeResult> results) {
    HookRunner(Session session, Retries retries, Confinement confinement) {
        this(session, retries, confinement, List.of());
    }

    private static WarehouseWriter.Finished finished(NodeResult result) {
        Outcome outcome = result.outcome();
        return new WarehouseWriter.Finished(
                result.node().id(),
                result.status().word(),
                result.started(),
                result.took(),
                outcome.rows(),
                outcome.message().isEmpty() ? outcome.detail() : outcome.message());
    }

    void run(List<Hook> hooks) {
        for (Hook written : hooks) {
            Hook hook = written.rendered(new SessionWriter(
                    session, results.stream().map(HookRunner::finished).toList(), Optional.empty(), confinement));
            if (SqlScanner.tokens(hook.sql().text()).isEmpty()) {
                continue;
            }
            if (!confinement.holds(hook.sql().text())) {
                confinement.tellLeftOut(hook.sql().text(), hook.location());
                continue;
            }
            if (session.isInTransaction() && hook.controlsTransactions()) {
                throw SessionWriter.endsTransaction(hook.location());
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
