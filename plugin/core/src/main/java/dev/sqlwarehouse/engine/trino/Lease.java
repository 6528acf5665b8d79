package dev.sqlwarehouse.engine.trino;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.LockWait;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.RunLock;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.Relation;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the lock as a table of one row that says who holds it and until when, by the server's clock. Creating a table and
 * updating a row both succeed for only one of two rivals. The holder renews it in the background and drops it at the end.
 */
final class Lease implements RunLock {

    private final Session session;
    private final Claim claim;
    private final ConnectionSettings settings;
    private final String table;
    private final String expiry;
    private final String token = "warehouse-" + UUID.randomUUID();
    private final ScheduledExecutorService renewals = Executors.newSingleThreadScheduledExecutor();
    private volatile long renewedAt;

    Lease(Session session, Claim claim, ConnectionSettings settings) {
        this.session = session;
        this.claim = claim;
        this.expiry = "cast(date_add('millisecond', " + claim.term().toMillis()
                + ", current_timestamp) as timestamp(6) with time zone)";
        this.settings = settings;
        this.table = session.dialect().name(new Relation(claim.stateSchema(), "run_lease"));
    }

    RunLock acquire() {
        var wait = new LockWait(settings);
        for (Optional<String> holder = tryOnce(); holder.isPresent(); holder = tryOnce()) {
            wait.pause(holder.get());
        }
        long period = claim.term().dividedBy(4).toMillis();
        Future<?> unused = renewals.scheduleWithFixedDelay(this::renew, period, period, TimeUnit.MILLISECONDS);
        return this;
    }

    /** Returns the holder, or empty on success. */
    private Optional<String> tryOnce() {
        renewedAt = System.nanoTime();
        Optional<Row> present = read();
        if (present.filter(lease -> lease.text(2).equals("false")).isPresent()) {
            return present.map(lease -> lease.text(1));
        }
        try {
            present.ifPresentOrElse(expired -> takeOver(expired.text(0)), this::create);
        } catch (DatabaseException failure) {
            if (failure.kind() != DatabaseException.Kind.CONFLICT
                    && read().isEmpty()
                    && !failure.is(DatabaseException.Cause.EXISTING_OBJECT)) {
                throw failure;
            }
        }
        Optional<Row> now = read();
        return now.filter(lease -> lease.text(0).equals(token)).isPresent()
                ? Optional.empty()
                : Optional.of(now.map(lease -> lease.text(1)).orElse("a run that is just ending"));
    }

    private Optional<Row> read() {
        String query = "select token, holder, expires_at < current_timestamp from " + table;
        try {
            return session.query(query).stream().findFirst();
        } catch (DatabaseException failure) {
            // The holder may drop the table at any moment, so only the catalog can say whether the failure is real.
            boolean exists = !session.lookUp(
                            "select 1 from information_schema.tables where table_schema = lower(?) and table_name = 'run_lease'",
                            claim.stateSchema())
                    .isEmpty();
            return exists ? session.query(query).stream().findFirst() : Optional.empty();
        }
    }

    private void create() {
        session.writer().createSchema(claim.stateSchema());
        session.execute("create table %s as select %s as token, %s as holder, %s as expires_at"
                .formatted(table, literal(token), literal(claim.holder()), expiry));
    }

    private void takeOver(String deadToken) {
        long taken = session.execute(
                "update %s set token = %s, holder = %s, expires_at = %s where token = %s and expires_at < current_timestamp"
                        .formatted(table, literal(token), literal(claim.holder()), expiry, literal(deadToken)));
        if (taken == 0) {
            return;
        }
        // A statement outlives its client by minutes, and could still commit.
        String running =
                "select query_id from system.runtime.queries where source like ? and state not in ('FINISHED', 'FAILED')";
        for (Row orphan : session.lookUp(running, "%" + deadToken)) {
            try {
                session.execute(
                        "call system.runtime.kill_query(" + literal(orphan.text(0)) + ", 'its run lost the lease')");
            } catch (DatabaseException failure) {
                settings.log()
                        .warn("Could not end the query " + orphan.text(0) + " of an earlier run: "
                                + failure.getMessage());
            }
        }
    }

    private synchronized void renew() {
        long attempted = System.nanoTime();
        try {
            if (session.execute(
                            "update %s set expires_at = %s where token = %s".formatted(table, expiry, literal(token)))
                    > 0) {
                renewedAt = attempted;
            }
        } catch (WarehouseException failure) {
            settings.log().warn("Could not renew the lease: " + failure.getMessage());
        }
    }

    /** Returns whether no other run can have taken it, with an eighth of the term to spare. */
    private boolean isFresh() {
        return System.nanoTime() - renewedAt
                < claim.term().multipliedBy(7).dividedBy(8).toNanos();
    }

    // A slow renewal loses nothing unless another run used the gap, which the next one finds out.
    private boolean isHeld() {
        if (!isFresh()) {
            synchronized (this) {
                if (!isFresh()) {
                    renew();
                }
            }
        }
        return isFresh();
    }

    @Override
    public void admit(Session other) {
        ((TrinoSession) other).label(token);
    }

    @Override
    public void verify() {
        if (!isHeld()) {
            throw new WarehouseException(
                    "this run's lease was not renewed in time, so another run may be writing", "run again");
        }
    }

    @Override
    public synchronized void close() {
        renewals.shutdown();
        try (session) {
            if (isHeld()) {
                session.execute("drop table " + table);
            }
        } catch (WarehouseException failure) {
            settings.log()
                    .warn("The lease stays until it expires, in at most "
                            + claim.term().toSeconds() + "s: " + failure.getMessage());
        }
    }
}
