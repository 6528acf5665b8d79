package dev.sqlwarehouse.engine.postgres;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.LockWait;
import dev.sqlwarehouse.engine.RunLock;
import dev.sqlwarehouse.engine.Session;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/**
 * Takes two advisory locks for each schema. An idle connection holds the first, and so stands for the run. Every working
 * connection shares the second, so that a new run also waits for statements that a dead one left running.
 */
record AdvisoryLock(Session guard, Claim claim) implements RunLock {
    private static final int RUN = 0x57480001;
    private static final int WORKERS = 0x57480002;

    RunLock acquire(ConnectionSettings settings) {
        guard.lookUp(
                "select set_config('application_name', ?, false), set_config('idle_session_timeout', '0', false)",
                claim.holder());
        var wait = new LockWait(settings);
        for (Optional<String> holder = tryAll(); holder.isPresent(); holder = tryAll()) {
            guard.lookUp("select pg_advisory_unlock_all()");
            wait.pause(holder.get());
        }
        claim.schemas().forEach(schema -> guard.lookUp("select pg_advisory_unlock(?, ?)", WORKERS, key(schema)));
        return this;
    }

    /** Returns the holder of the first lock that is taken, or empty on success. */
    private Optional<String> tryAll() {
        for (int kind : List.of(RUN, WORKERS)) {
            for (String schema : new TreeSet<>(claim.schemas())) {
                if (!guard.lookUp("select pg_try_advisory_lock(?, ?)", kind, key(schema))
                        .get(0)
                        .text(0)
                        .equals("true")) {
                    return Optional.of(holder(kind, schema));
                }
            }
        }
        return Optional.empty();
    }

    private String holder(int kind, String schema) {
        return guard.lookUp("""
                        select a.application_name || ', server process ' || a.pid
                        from pg_locks l join pg_stat_activity a using (pid)
                        where l.locktype = 'advisory' and l.granted and a.datname = current_database()
                          and l.classid::bigint = ? and l.objid::bigint = ?""", kind, key(schema)).stream()
                .map(row -> row.text(0))
                .findFirst()
                .orElse("a run that is just ending");
    }

    private static int key(String schema) {
        return schema.hashCode() & Integer.MAX_VALUE;
    }

    @Override
    public void admit(Session session) {
        session.query(claim.schemas().stream()
                .map(schema -> "pg_advisory_lock_shared(" + WORKERS + ", " + key(schema) + ")")
                .collect(joining(", ", "select ", "")));
        // Only now is it certain that no other run began in between.
        synchronized (guard) {
            try {
                guard.query("select 1");
            } catch (DatabaseException lost) {
                throw new WarehouseException("the connection that held this run's lock was lost", "run again");
            }
        }
    }

    @Override
    public void close() {
        guard.close();
    }
}
