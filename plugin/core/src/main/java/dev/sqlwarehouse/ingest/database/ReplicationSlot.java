package dev.sqlwarehouse.ingest.database;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.postgresql.replication.LogSequenceNumber;

/** Represents a logical replication slot on an application's PostgreSQL, and the publication of the same name. */
public record ReplicationSlot(RemoteConnection connection, String name) {
    private static final Duration PAUSE = Duration.ofMillis(5);

    /** Returns the position up to which the slot has given its log up, if it can still be read. */
    Optional<LogSequenceNumber> confirmed() {
        return connection.query("""
                select confirmed_flush_lsn from pg_replication_slots
                where slot_name = ? and database = current_database() and plugin = 'pgoutput' and wal_status <> 'lost' and confirmed_flush_lsn is not null""", "", name).stream().findFirst().map(row -> LogSequenceNumber.valueOf(row.text(0)));
    }

    /** Makes the slot anew, and returns its position. Every transaction that it will not show is visible by then. */
    String create() {
        dropSlot();
        String position = connection
                .query("select lsn from pg_create_logical_replication_slot(?, 'pgoutput')", grant(), name)
                .get(0)
                .text(0);
        // A transaction is in the log before others see it, by as long as it waits for a synchronous standby.
        String next = connection
                .query("select txid_snapshot_xmax(txid_current_snapshot())", "")
                .get(0)
                .text(0);
        await("select txid_snapshot_xmin(txid_current_snapshot()) >= ?::bigint", next);
        return position;
    }

    void await(String condition, String value) {
        long started = System.nanoTime();
        while (!PostgresReader.isTrue(connection.query(condition, "", value).get(0), 0)) {
            long waited = System.nanoTime() - started;
            if (waited > connection.lockTimeout().toNanos()) {
                throw new WarehouseException(
                        "the slot " + name + " is not ready after "
                                + connection.lockTimeout().toSeconds() + "s",
                        RemoteConnection.LONG_TRANSACTION);
            }
            LockSupport.parkNanos(PAUSE.toNanos() + waited / 10);
        }
    }

    /** Lets the server discard its log up to a position, which must be one that the warehouse has committed. */
    public void advance(String position) {
        connection.query(
                "select pg_replication_slot_advance(slot_name, ?::pg_lsn) from pg_replication_slots where slot_name = ? and confirmed_flush_lsn < ?::pg_lsn",
                grant(),
                position,
                name,
                position);
    }

    /** Says how much log the slot keeps the server from discarding. */
    public String describe() {
        return connection
                .query(
                        "select case when wal_status = 'lost' then 'is lost, so the next run compares the table' else 'holds back ' || pg_size_pretty(pg_current_wal_lsn() - restart_lsn) || ' of log' end from pg_replication_slots where slot_name = ?",
                        "",
                        name)
                .stream()
                .findFirst()
                .map(row -> row.text(0))
                .orElse("does not exist yet");
    }

    public void drop() {
        dropSlot();
        connection.execute("drop publication if exists " + name, "there, as its owner, run: drop publication " + name);
    }

    private void dropSlot() {
        connection.query(
                "select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = ? and database = current_database()",
                grant(),
                name);
    }

    String grant() {
        return "there, run: alter role " + PostgresReader.quoted(connection.user()) + " replication";
    }
}
