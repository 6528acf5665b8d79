package dev.sqlwarehouse.app.goals;

import dev.sqlwarehouse.analysis.effects.Effect;
import dev.sqlwarehouse.analysis.effects.Effects;
import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.compile.Compilation;
import dev.sqlwarehouse.diagnostic.Excerpt;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.diagnostic.WorkFailed;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.run.templates.Confinement;
import dev.sqlwarehouse.run.templates.SessionConfinement;
import dev.sqlwarehouse.run.templates.SessionWriter;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the statements that a macro yields, under the lock, and all or none where the engine has transactions. */
public record CallGoal(ProjectLoader project, Connector connector, Confinement confinement, Log log) {
    public void execute(Settings settings) {
        String macro = settings.text(Setting.MACRO);
        if (macro.isEmpty()) {
            throw new WarehouseException(
                    "call needs a macro", "pass -Dmacro=NAME, and -Darg.NAME=VALUE for each of its arguments");
        }
        Compilation compilation = connector.warmingUp(project::compile);
        compilation.templates().refuseUnknownMacro(macro);
        boolean dryRun = settings.flag(Setting.DRY_RUN);
        try (Database database = dryRun ? connector.read() : connector.write(compilation.manifest(), Goal.CALL)) {
            database.useSession(session -> {
                if (!confinement.isSandbox()) {
                    WarehouseState.read(session, compilation.manifest(), connector.stateSchema())
                            .refuseIfSandbox(project.settings().schema());
                }
                session.retire();
                SessionConfinement judge = confinement.on(session);
                var writer = new SessionWriter(
                        session,
                        SessionWriter.Progress.NONE,
                        dryRun ? Optional.of(sql -> log.info(sql + "\n;")) : Optional.empty(),
                        confinement.isSandbox(),
                        statement -> refuseUnconfined(judge, statement));
                List<Sql> statements = withoutTransaction(
                        writer.serving(() -> compilation.templates().statements(macro, settings.arguments(), writer)));
                statements.forEach(statement -> refuseUnconfined(judge, statement));
                if (dryRun) {
                    statements.forEach(statement -> log.info(statement.text() + "\n;"));
                } else {
                    run(database, session, statements);
                }
                log.info((dryRun ? "Would run " : "Ran ")
                        + Spelling.count(statements.size() + writer.executed(), "statement") + " of " + macro);
            });
        }
    }

    private static boolean refuseUnconfined(SessionConfinement judge, Sql statement) {
        if (!judge.holds(statement.text())) {
            throw new WarehouseException(
                    statement.originAt(0),
                    "this statement may write outside the sandbox, so the macro was stopped",
                    "call it without -Dbase");
        }
        return true;
    }

    /** Operations written for dbt begin and commit their own transaction. */
    private static List<Sql> withoutTransaction(List<Sql> written) {
        List<Sql> statements = new ArrayList<>(written);
        if (!statements.isEmpty()
                && is(statements.get(statements.size() - 1), Effect.Kind.ENDS_TRANSACTION, "commit")) {
            statements.remove(statements.size() - 1);
        }
        if (!statements.isEmpty() && is(statements.get(0), Effect.Kind.BEGINS_TRANSACTION, "begin", "start")) {
            statements.remove(0);
        }
        for (Sql statement : statements) {
            if (Effects.of(statement.text()).controlsTransactions()) {
                throw new WarehouseException(
                        statement.originAt(0),
                        "a call is one transaction, so it cannot begin or end another",
                        "remove this, or make two macros");
            }
        }
        return statements;
    }

    /** A mode such as an isolation level would be lost with the statement, so only the bare one counts. */
    private static boolean is(Sql statement, Effect.Kind kind, String... verbs) {
        List<Token> words = SqlScanner.tokens(statement.text());
        return words.size() <= 2
                && Effects.of(statement.text()).has(kind)
                && Stream.of(verbs).anyMatch(words.get(0)::is);
    }

    // One statement needs no transaction, and VACUUM allows none.
    private void run(Database database, Session session, List<Sql> statements) {
        boolean together = session.dialect().hasTransactions() && statements.size() > 1;
        Runnable work = () -> {
            for (int index = 0; index < statements.size(); index++) {
                database.verifyLock();
                execute(
                        session,
                        statements.get(index),
                        together || index == 0
                                ? "nothing was changed"
                                : "the statements before it have taken effect, and stay");
            }
        };
        if (together) {
            session.inTransaction(work);
        } else {
            work.run();
        }
    }

    private void execute(Session session, Sql statement, String consequence) {
        try {
            long rows = session.execute(statement.text());
            log.info(Excerpt.of(statement.text(), 100) + (rows > 0 ? "  (" + Spelling.count(rows, "row") + ")" : ""));
        } catch (DatabaseException failure) {
            failure.rethrowUnlessRejected();
            throw new WorkFailed(
                    statement.originOf(Math.max(1, failure.line())),
                    "a statement failed, and " + consequence + ": " + failure.getMessage());
        }
    }
}
