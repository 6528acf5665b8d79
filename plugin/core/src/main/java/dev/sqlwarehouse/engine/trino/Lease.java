package dev.sqlwarehouse.engine.trino;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.lock.LockKeys;
import dev.sqlwarehouse.engine.lock.LockTable;
import dev.sqlwarehouse.engine.lock.LockWait;
import dev.sqlwarehouse.engine.lock.RunLock;
import dev.sqlwarehouse.engine.lock.TableLock;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.TimeZones;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Keeps the {@link LockTable} in the one row of a table, with times by the server's clock. Creating a table and updating a row
 * both succeed for only one of two rivals. Each statement is slow here, so a run takes all its nodes at the start. It renews
 * them in the background, and the last run drops the table.
 */
final class Lease extends TableLock {
    /**
     * This condition stands in each statement that writes rows. It is true as it is, and a session under a lease has it fail the statement
     * once another run has taken that lease. Such a run cancels the statements that began before.
     */
    static final String FENCE = "'__wh_lease' is not null";

    private static final int MOST_ATTEMPTS = 50;

    private final Session session;
    private final Claim claim;
    private final ConnectionSettings settings;
    private final String table;
    private final ScheduledExecutorService renewals = Executors.newSingleThreadScheduledExecutor();
    private volatile long renewedAt;
    private volatile boolean entered;
    private volatile boolean hasSchema;

    /** Holds the row as it was read, and the server's time then. There is no {@code text} while the table does not exist. */
    private record Reading(Optional<String> text, LockTable locks, Instant now) {}

    Lease(Session session, Claim claim, ConnectionSettings settings) {
        super("warehouse-" + UUID.randomUUID(), claim.holder(), keysOf(claim));
        this.session = session;
        this.claim = claim;
        this.settings = settings;
        this.table = session.dialect().name(new Relation(claim.stateSchema(), "run_lease"));
    }

    /** No run could share the warehouse with one that has every node, which therefore spares itself the cost of sharing. */
    private static Optional<LockKeys> keysOf(Claim claim) {
        return claim.nodes().filter(nodes -> !nodes.areAll()).map(Nodes::keys);
    }

    RunLock acquire() {
        new LockWait(settings).until(this::tryToEnter);
        entered = true;
        long period = claim.term().dividedBy(4).toMillis();
        Future<?> unused = renewals.scheduleWithFixedDelay(this::renew, period, period, TimeUnit.MILLISECONDS);
        return this;
    }

    /** Every write also renews this run's holds, and clears away those of other runs that have expired. */
    @Override
    protected synchronized LockTable update(UnaryOperator<LockTable> change) {
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            long began = System.nanoTime();
            Reading read = read();
            Predicate<LockTable.Hold> dead =
                    hold -> !hold.run().equals(run) && hold.expiry().isBefore(read.now());
            LockTable next = change.apply(read.locks().without(dead))
                    .map(hold -> hold.run().equals(run)
                            ? new LockTable.Hold(
                                    run, hold.holder(), hold.keys(), read.now().plus(claim.term()))
                            : hold);
            if (!next.has(run) && !read.locks().has(run)) {
                return next;
            }
            if (write(read, next)) {
                renewedAt = began;
                read.locks().holds().stream()
                        .filter(dead)
                        .map(LockTable.Hold::run)
                        .distinct()
                        .forEach(this::endQueriesOf);
                return next;
            }
        }
        throw new WarehouseException("other runs keep changing " + table, "run again, with fewer runs at once");
    }

    /** A statement that fails raises operators' alarms, so the table is read only where it is expected. */
    private Reading read() {
        String query = "select %s, token, holder, %s from %s"
                .formatted(millis("current_timestamp"), millis("expires_at"), table);
        if (!entered) {
            Optional<Reading> absent = readIfAbsent();
            if (absent.isPresent()) {
                return absent.get();
            }
        }
        try {
            return readingOf(session.query(query).get(0));
        } catch (DatabaseException failure) {
            // The last run may drop the table at any moment, so only the catalog can say whether the failure is real.
            return readIfAbsent().orElseGet(() -> readingOf(session.query(query).get(0)));
        }
    }

    private Optional<Reading> readIfAbsent() {
        Row row = session.lookUp(
                        "select " + millis("current_timestamp")
                                + ", (select count(*) from information_schema.tables where table_schema = lower(?) and table_name = 'run_lease')"
                                + ", (select count(*) from information_schema.schemata where schema_name = lower(?))"
                                + ", (select connector_name from system.metadata.catalogs where catalog_name = current_catalog)",
                        claim.stateSchema(),
                        claim.stateSchema())
                .get(0);
        if (!row.text(3).equals("iceberg")) {
            throw new WarehouseException(
                    "the catalog '" + session.dialect().database() + "' uses the " + row.text(3)
                            + " connector, and atomic MERGE and table replacement need Iceberg",
                    "name an Iceberg catalog in warehouse.url; a source may lie in any catalog, through its 'database'");
        }
        hasSchema = row.count(2) > 0;
        return row.count(1) > 0
                ? Optional.empty()
                : Optional.of(new Reading(Optional.empty(), LockTable.EMPTY, Instant.ofEpochMilli(row.count(0))));
    }

    private static String millis(String instant) {
        return "cast(to_unixtime(" + instant + ") * 1000 as bigint)";
    }

    /** No hold outlasts the row's own expiry, by which released plugins go. */
    private static Reading readingOf(Row row) {
        Instant expiry = Instant.ofEpochMilli(row.count(3));
        return new Reading(
                Optional.of(row.text(1)),
                LockTable.decode(row.text(1), row.text(2), expiry)
                        .map(hold -> hold.expiry().isAfter(expiry)
                                ? new LockTable.Hold(hold.run(), hold.holder(), hold.keys(), expiry)
                                : hold),
                Instant.ofEpochMilli(row.count(0)));
    }

    /** Returns false if another run has written since the reading. A released plugin's renewal changes only the expiry. */
    private boolean write(Reading read, LockTable next) {
        LockTable.Hold last = Collections.max(next.holds(), Comparator.comparing(LockTable.Hold::expiry));
        String expiry = session.dialect().instant(last.expiry(), TimeZones.UTC);
        try {
            if (read.text().isEmpty()) {
                if (!hasSchema) {
                    session.writer().createSchema(claim.stateSchema());
                }
                return session.execute("create table %s as select %s as token, %s as holder, %s as expires_at"
                                .formatted(table, literal(next.encode()), literal(last.holder()), expiry))
                        > 0;
            }
            Instant asRead = Collections.max(
                    read.locks().holds().stream().map(LockTable.Hold::expiry).toList());
            return session.execute(
                            "update %s set token = %s, holder = %s, expires_at = %s where token = %s and %s <= %s"
                                    .formatted(
                                            table,
                                            literal(next.encode()),
                                            literal(last.holder()),
                                            expiry,
                                            literal(read.text().get()),
                                            millis("expires_at"),
                                            asRead.toEpochMilli()))
                    > 0;
        } catch (DatabaseException failure) {
            if (failure.kind() != DatabaseException.Kind.CONFLICT
                    && !failure.is(DatabaseException.Cause.EXISTING_OBJECT)
                    && read().text().equals(read.text())) {
                throw failure;
            }
            return false;
        }
    }

    /** A statement outlives its client by minutes, and could still commit. */
    private void endQueriesOf(String deadRun) {
        String running =
                "select query_id from system.runtime.queries where source like ? and state not in ('FINISHED', 'FAILED')";
        for (Row orphan : session.lookUp(running, "%" + deadRun)) {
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

    private void renew() {
        try {
            update(UnaryOperator.identity());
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
        ((TrinoSession) other)
                .workUnder(
                        run,
                        "coalesce((select true from %s where strpos(token, %s) > 0), cast(fail('another run has taken this run''s lease') as boolean))"
                                .formatted(table, literal(run)));
    }

    @Override
    public void verify() {
        if (!isHeld()) {
            throw new WarehouseException(
                    "this run's lease was not renewed in time, so another run may be writing", "run again");
        }
    }

    @Override
    public boolean needsTurns() {
        return false;
    }

    @Override
    public boolean excludesOthers() {
        return keysOf(claim).isEmpty();
    }

    @Override
    public synchronized void close() {
        renewals.shutdown();
        try (session) {
            if (isHeld() && (keysOf(claim).isEmpty() || update(this::leaving).has(run))) {
                session.execute("drop table " + table);
            }
        } catch (WarehouseException failure) {
            settings.log()
                    .warn("The lease stays until it expires, in at most "
                            + claim.term().toSeconds() + "s: " + failure.getMessage());
        }
    }

    /** The last run first takes everything, so that none joins a table that is about to go. */
    private LockTable leaving(LockTable locks) {
        return locks.hasOnly(run)
                ? locks.map(hold -> new LockTable.Hold(run, hold.holder(), Optional.empty(), hold.expiry()))
                : locks.without(hold -> hold.run().equals(run));
    }
}
