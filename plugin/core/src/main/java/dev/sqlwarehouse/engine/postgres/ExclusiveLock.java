package dev.sqlwarehouse.engine.postgres;

import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.lock.LockWait;
import dev.sqlwarehouse.sql.Relation;
import java.util.Optional;

/**
 * Runs DDL that needs exclusive locks, within the caller's transaction. A waiting lock holds up every reader behind it and can
 * deadlock with them, so each attempt waits only briefly, then steps back.
 */
final class ExclusiveLock {
    /** This is under PostgreSQL's default deadlock_timeout, so that it is never a reader that gets cancelled. */
    private static final String PATIENCE = "500ms";

    private ExclusiveLock() {}

    static void run(Session session, ConnectionSettings settings, Relation relation, Runnable work) {
        var wait = new LockWait(settings, relation.toString());
        var turns = new SwapLocks(session, relation);
        while (true) {
            try {
                session.execute("savepoint polite");
                turns.holdReaders();
                session.execute("set local lock_timeout = '" + PATIENCE + "'");
                work.run();
                session.execute(turns.holdingInputs() + "; set local lock_timeout = default");
                return;
            } catch (DatabaseException failure) {
                if (failure.kind() != DatabaseException.Kind.CONFLICT) {
                    throw failure;
                }
                session.execute("rollback to savepoint polite");
                wait.pause(reader(session, relation));
            }
        }
    }

    private static String reader(Session session, Relation relation) {
        return session.lookUp("""
                        select concat_ws(', ', a.usename, nullif(a.application_name, ''), 'server process ' || a.pid)
                        from pg_locks l join pg_stat_activity a using (pid)
                        where l.relation = to_regclass(?) and l.granted and l.pid <> pg_backend_pid()
                        order by a.xact_start limit 1""", session.dialect().name(relation)).stream()
                .map(row -> "a transaction of " + row.text(0))
                .findFirst()
                .orElse("a transaction on a view that reads it");
    }

    /** Runs DDL under a savepoint, and returns why the server refused it, if it did. */
    static Optional<DatabaseException> tryOut(Session session, String sql) {
        session.execute("savepoint attempt");
        try {
            session.execute(sql);
            return Optional.empty();
        } catch (DatabaseException failure) {
            failure.rethrowUnlessRejected();
            session.execute("rollback to savepoint attempt");
            return Optional.of(failure);
        }
    }
}
