package dev.sqlwarehouse.engine.lock;

import dev.sqlwarehouse.engine.Session;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Implements the lock on a {@link LockTable}, wherever an engine keeps that. */
public abstract class TableLock implements RunLock {
    protected final String run;
    private final String holder;
    private final Optional<LockKeys> fromStart;
    private volatile long arrival;
    private volatile boolean alone = true;

    /** The keys {@code fromStart} are held until the run ends. Without any such set, so is the whole warehouse. */
    protected TableLock(String run, String holder, Optional<LockKeys> fromStart) {
        this.run = run;
        this.holder = holder;
        this.fromStart = fromStart;
    }

    /** Applies the change atomically, and returns the table as it then is. The change may be called several times. */
    protected abstract LockTable update(UnaryOperator<LockTable> change);

    /** Returns the holder that is in the way, or empty on success. */
    protected final Optional<String> tryToEnter() {
        return tryToAdd(fromStart);
    }

    private Optional<String> tryToAdd(Optional<LockKeys> keys) {
        var wanted = new LockTable.Hold(run, holder, keys, Instant.EPOCH);
        LockTable table = update(present -> present.inTheWayOf(wanted).isPresent() ? present : present.with(wanted));
        if (table.has(run)) {
            arrival = arrival == 0 ? table.arrivals() : arrival;
            see(table);
        }
        return table.inTheWayOf(wanted).map(LockTable.Hold::holder);
    }

    protected final void see(LockTable table) {
        if (table.arrivals() != arrival || !table.hasOnly(run)) {
            alone = false;
        }
    }

    private boolean isHeldFromStart(LockKeys keys) {
        return fromStart.map(held -> held.covers(keys)).orElse(true);
    }

    @Override
    public final Optional<String> tryHold(Session session, LockKeys keys) {
        verify();
        return isHeldFromStart(keys) ? Optional.empty() : tryToAdd(Optional.of(keys));
    }

    @Override
    public final void release(Session session, LockKeys keys) {
        if (!isHeldFromStart(keys)) {
            update(present -> present.withoutOne(run, keys));
        }
    }

    @Override
    public boolean isAlone() {
        return alone;
    }
}
