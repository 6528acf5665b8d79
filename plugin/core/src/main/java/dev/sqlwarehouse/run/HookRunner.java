package dev.sqlwarehouse.run;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Retries;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.run.templates.Confinement;
import dev.sqlwarehouse.run.templates.SessionConfinement;
import dev.sqlwarehouse.run.templates.SessionWriter;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.template.WarehouseWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs users' own statements on one session, and blames a failure on the line that holds them. */
final class HookRunner {
    private final Session session;
    private final Retries retries;
    private final Confinement confinement;
    private final SessionWriter.Progress progress;

    private final SessionConfinement judge;

    HookRunner(Session session, Retries retries, RunRequest request, List<NodeResult> results) {
        this.session = session;
        this.retries = retries;
        this.confinement = request.confinement();
        this.progress = new SessionWriter.Progress(
                request.selected(), results.stream().map(HookRunner::finished).toList());
        this.judge = confinement.on(session);
    }

    private static WarehouseWriter.Finished finished(NodeResult result) {
        Outcome outcome = result.outcome();
        return new WarehouseWriter.Finished(
                result.node().id(),
                result.node().queries().stream().findFirst().map(Query::text),
                result.status().word(),
                result.started(),
                result.took(),
                outcome.rows(),
                Stream.of(outcome.message(), outcome.detail())
                        .filter(text -> !text.isEmpty())
                        .findFirst()
                        .orElse("OK"));
    }

    /** Refuses before any write what would be refused when its turn came. */
    void refuseUnconfined(Hooks hooks, Predicate<Hook> before, Predicate<Hook> after) {
        SessionConfinement ahead = confinement.on(session);
        for (Hook hook : hooks.all()
                .filter(each -> each.inSandboxes() && each.again().isEmpty())
                .toList()) {
            if (!ahead.holds(hook.sql().text()) && (hooks.before().contains(hook) ? before : after).test(hook)) {
                throw Confinement.cannotLeaveOut(hook.sql().text(), hook.location());
            }
        }
    }

    /** A sandbox cannot leave out a hook that {@code decidesRows}. */
    void run(List<Hook> hooks, Predicate<Hook> decidesRows) {
        if (!hooks.isEmpty()) {
            session.during(Phase.HOOKS, () -> {
                runAll(hooks, decidesRows);
                return hooks;
            });
        }
    }

    private void runAll(List<Hook> hooks, Predicate<Hook> decidesRows) {
        for (Hook written : hooks) {
            if (confinement.isSandbox() && !written.inSandboxes()) {
                continue;
            }
            var writer = new SessionWriter(
                    session,
                    progress,
                    Optional.empty(),
                    confinement.isSandbox(),
                    sql -> admits(sql, written.location(), decidesRows));
            Hook hook = writer.serving(() -> written.rendered(writer));
            if (!SqlScanner.tokens(hook.sql().text()).isEmpty() && admits(hook.sql(), hook.location(), decidesRows)) {
                execute(hook);
            }
        }
    }

    private boolean admits(Sql sql, Location place, Predicate<Hook> decidesRows) {
        if (judge.holds(sql.text())) {
            return true;
        }
        if (decidesRows.test(new Hook(place, sql, true, true))) {
            throw Confinement.cannotLeaveOut(sql.text(), place);
        }
        confinement.tellLeftOut(sql.text(), place);
        return false;
    }

    private void execute(Hook hook) {
        String sql = hook.sql().text();
        if (session.isInTransaction() && hook.controlsTransactions()) {
            throw SessionWriter.endsTransaction(hook.location());
        }
        try {
            if (session.isInTransaction()) {
                session.execute(sql);
            } else {
                // What went before it has been committed, so it alone is tried again.
                retries.of(() -> session.execute(session.dialect().hasTransactions() ? Hook.selfContained(sql) : sql));
            }
        } catch (DatabaseException failure) {
            failure.rethrowUnlessRejected();
            throw new WarehouseException(hook.location(), "a hook failed: " + failure.getMessage(), "");
        }
    }
}
