package dev.sqlwarehouse.engine.lock;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Paces the attempts to get a lock, and gives up at the timeout. */
public final class LockWait {
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final Duration MOMENT = Duration.ofSeconds(5);

    private final ConnectionSettings settings;
    private final String what;
    private final long started = System.nanoTime();
    private Duration quietFor = Duration.ZERO;
    private boolean announced;

    public LockWait(ConnectionSettings settings) {
        this(settings, settings.toString());
    }

    /** {@code what} names the thing that is locked. */
    public LockWait(ConnectionSettings settings, String what) {
        this.settings = settings;
        this.what = what;
    }

    /** Repeats an attempt, which returns the holder that is in the way, until it succeeds. */
    public void until(Supplier<Optional<String>> attempt) {
        for (Optional<String> holder = attempt.get(); holder.isPresent(); holder = attempt.get()) {
            pause(holder.get());
        }
    }

    /** Returns this wait for a lock that is only ever held for a moment, which neither a zero timeout nor a cancellation should cut short. */
    public LockWait brief() {
        quietFor = MOMENT;
        return this;
    }

    /** Waits after a failed attempt, and fails once the time is up. */
    public void pause(String holder) {
        if (System.nanoTime() - started < quietFor.toNanos()) {
            LockSupport.parkNanos(PAUSE.toNanos() / 10);
            return;
        }
        if (settings.cancellation().isCancelled()) {
            throw new WarehouseException("cancelled while waiting for the lock held by " + holder, "");
        }
        if (System.nanoTime() - started >= settings.lockTimeout().toNanos()) {
            throw new WarehouseException(
                    what + " is locked by " + holder,
                    "let it finish or close it, or wait longer with -Dwarehouse.lockTimeout=10m");
        }
        if (!announced) {
            settings.log()
                    .info("Waiting up to " + settings.lockTimeout().toSeconds() + "s: " + what + " is locked by "
                            + holder);
            announced = true;
        }
        try {
            Thread.sleep(PAUSE.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new WarehouseException("interrupted while waiting for the lock held by " + holder, "");
        }
    }
}
