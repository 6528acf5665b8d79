package dev.sqlwarehouse.engine.postgres;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.lock.LockKeys;
import dev.sqlwarehouse.engine.lock.LockWait;
import dev.sqlwarehouse.engine.lock.RunLock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/**
 * Locks by advisory locks. An idle connection stands for the run, and holds {@code RUN} for each schema: exclusively for the
 * whole warehouse, as released plugins do, and otherwise shared. Each working connection holds a lock too, and those of the
 * nodes that it builds, so that others also wait for a statement that a dead run has left running.
 */
final class AdvisoryLock implements RunLock {
    private static final int RUN = 0x57480001;
    private static final int WORKERS = 0x57480002;

    private final Session guard;
    private final Claim claim;
    private final String token = Long.toHexString(ThreadLocalRandom.current().nextLong());
    private boolean alone = true;

    /** Names a lock by the arguments of PostgreSQL's functions, and by how {@code pg_locks} lists it. */
    private record Lock(String arguments, long listedAs, boolean shared) {
        static Lock ofSchema(int kind, String schema, boolean shared) {
            return new Lock(kind + ", " + key(schema), ((long) kind << 32) + key(schema), shared);
        }

        static Lock ofKey(String key, boolean shared) {
            long number = (0x5748L << 48) + Long.parseLong(key, 16);
            return new Lock(Long.toString(number), number, shared);
        }

        String call(String function) {
            return function + (shared ? "_shared(" : "(") + arguments + ")";
        }
    }

    AdvisoryLock(Session guard, Claim claim) {
        this.guard = guard;
        this.claim = claim;
    }

    private static int key(String schema) {
        return schema.hashCode() & Integer.MAX_VALUE;
    }

    private boolean isByNode() {
        return claim.nodes().isPresent();
    }

    private List<Lock> ofSchemas(int kind, boolean shared) {
        return claim.schemas().stream()
                .sorted()
                .map(schema -> Lock.ofSchema(kind, schema, shared))
                .toList();
    }

    RunLock acquire(ConnectionSettings settings) {
        guard.execute(naming() + ", set_config('idle_session_timeout', '0', false)");
        List<Lock> workers = ofSchemas(WORKERS, false);
        new LockWait(settings)
                .until(() -> tryAll(
                        guard,
                        Stream.concat(ofSchemas(RUN, isByNode()).stream(), workers.stream())
                                .toList()));
        unlock(guard, workers);
        if (isByNode()) {
            // Those that come later announce themselves, and those that came earlier still hold their locks.
            guard.execute(claim.schemas().stream()
                    .map(schema -> "listen warehouse_%1$s; notify warehouse_%1$s, '%2$s'".formatted(key(schema), token))
                    .collect(joining("; ")));
            alone = holderOf(guard, ofSchemas(RUN, true)).isEmpty();
        }
        return this;
    }

    private String naming() {
        return "select set_config('application_name', " + literal(claim.holder()) + ", false)";
    }

    private static Optional<String> tryAll(Session session, List<Lock> locks) {
        Row answers = session.query(calls("pg_try_advisory_lock", locks)).get(0);
        List<Lock> taken = IntStream.range(0, locks.size())
                .filter(index -> answers.text(index).equals("true"))
                .mapToObj(locks::get)
                .toList();
        if (taken.size() == locks.size()) {
            return Optional.empty();
        }
        unlock(session, taken);
        return holderOf(
                        session,
                        locks.stream().filter(lock -> !taken.contains(lock)).toList())
                .or(() -> Optional.of("a run that is just ending"));
    }

    private static void unlock(Session session, List<Lock> locks) {
        if (!locks.isEmpty()) {
            session.cleanUp(calls("pg_advisory_unlock", locks));
        }
    }

    private static String calls(String function, List<Lock> locks) {
        return locks.stream().map(lock -> lock.call(function)).collect(joining(", ", "select ", ""));
    }

    private static Optional<String> holderOf(Session session, List<Lock> locks) {
        return session
                .query("""
                select a.application_name || ', server process ' || a.pid
                from pg_locks l join pg_stat_activity a using (pid)
                where l.locktype = 'advisory' and l.granted and a.datname = current_database() and l.pid <> pg_backend_pid()
                  and (l.classid::bigint << 32) + l.objid::bigint in (%s)""".formatted(locks.stream()
                        .map(lock -> Long.toString(lock.listedAs()))
                        .collect(joining(", "))))
                .stream()
                .map(row -> row.text(0))
                .findFirst();
    }

    @Override
    public void admit(Session session) {
        session.execute(naming());
        boolean admitted = isByNode()
                ? tryAll(session, ofSchemas(RUN, true)).isEmpty()
                : !session.query(calls("pg_advisory_lock", ofSchemas(WORKERS, true)))
                        .isEmpty();
        // Only now is it certain that no run of the whole warehouse began in between.
        if (!admitted || !hearFromGuard()) {
            throw new WarehouseException("the connection that held this run's lock was lost", "run again");
        }
    }

    /** Returns false if the connection is lost. Its answer brings every announcement that has been made before. */
    private synchronized boolean hearFromGuard() {
        try {
            alone &= guard.run("select 1", statement -> {
                statement.execute("select 1");
                var connection = statement.getConnection().unwrap(PGConnection.class);
                return Stream.of(connection.getNotifications())
                        .allMatch(notice -> notice.getParameter().equals(token));
            });
            return true;
        } catch (DatabaseException lost) {
            alone = false;
            return false;
        }
    }

    @Override
    public synchronized boolean isAlone() {
        return !isByNode() || (alone && hearFromGuard() && alone);
    }

    private List<Lock> locksOf(LockKeys keys) {
        return !isByNode()
                ? List.of()
                : Stream.concat(
                                keys.exclusive().stream().map(key -> Lock.ofKey(key, false)),
                                keys.shared().stream().map(key -> Lock.ofKey(key, true)))
                        .toList();
    }

    @Override
    public Optional<String> tryHold(Session session, LockKeys keys) {
        List<Lock> locks = locksOf(keys);
        return locks.isEmpty() ? Optional.empty() : tryAll(session, locks);
    }

    @Override
    public void release(Session session, LockKeys keys) {
        unlock(session, locksOf(keys));
    }

    @Override
    public void close() {
        // A pool keeps the connection open.
        guard.tryToCleanUp(claim.schemas().stream()
                .map(schema -> "unlisten warehouse_" + key(schema))
                .collect(joining("; ")));
        guard.close();
    }
}
