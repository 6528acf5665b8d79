package dev.sqlwarehouse.engine.duckdb;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.lock.LockKeys;
import dev.sqlwarehouse.engine.lock.LockTable;
import dev.sqlwarehouse.engine.lock.LockWait;
import dev.sqlwarehouse.engine.lock.RunLock;
import dev.sqlwarehouse.engine.lock.TableLock;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBDriver;

/**
 * DuckDB's file lock keeps other processes out for as long as a connection is open. It cannot tell two runs in one JVM apart,
 * whose classes may not even be shared, so these meet in a system property that lasts as long as they do.
 */
final class ProcessLock extends TableLock {
    // Two copies of the driver would each open the file for themselves, so their runs must not overlap.
    private static final String DRIVER = System.identityHashCode(DuckDBDriver.class) + ":";

    private final String property;
    private final boolean sharesDatabase;
    private Optional<Session> holding = Optional.empty();

    ProcessLock(Path file, Claim claim, ConnectionSettings settings) {
        super(
                DRIVER + Long.toHexString(ThreadLocalRandom.current().nextLong()),
                claim.holder(),
                claim.nodes().map(unused -> LockKeys.NONE));
        this.property = "dev.sqlwarehouse.lock:" + file.toAbsolutePath().normalize();
        this.sharesDatabase = settings.pool().isPresent();
    }

    RunLock acquire(LockWait wait, Supplier<Session> connect) {
        wait.until(this::tryToEnter);
        try {
            holding = Optional.of(connect.get());
            return this;
        } catch (RuntimeException failure) {
            close();
            throw failure;
        }
    }

    @Override
    protected LockTable update(UnaryOperator<LockTable> change) {
        var after = new AtomicReference<>(LockTable.EMPTY);
        System.getProperties().compute(property, (name, text) -> {
            LockTable present =
                    text == null ? LockTable.EMPTY : LockTable.decode(text.toString(), text.toString(), Instant.EPOCH);
            LockTable next = change.apply(present.map(hold -> hold.run().startsWith(DRIVER)
                    ? hold
                    : new LockTable.Hold(hold.run(), hold.holder(), Optional.empty(), hold.expiry())));
            after.set(next);
            return !present.has(run) && !next.has(run) ? text : next.holds().isEmpty() ? null : next.encode();
        });
        return requireNonNull(after.get());
    }

    /** The application that lends its connections may write at any time. */
    @Override
    public boolean isAlone() {
        see(update(UnaryOperator.identity()));
        return super.isAlone() && !sharesDatabase;
    }

    @Override
    public void close() {
        holding.ifPresent(Session::close);
        update(present -> present.without(hold -> hold.run().equals(run)));
    }
}
