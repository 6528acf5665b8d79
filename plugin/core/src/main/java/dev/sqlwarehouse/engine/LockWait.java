package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.time.Duration;

/** Paces the attempts to get a lock, and gives up at the timeout. */
public final class LockWait {
    private static final Duration PAUSE = Duration.ofMillis(200);

    private final ConnectionSettings settings;
    private final String what;
    private final long started = System.nanoTime();
    private boolean announced;

    public LockWait(ConnectionSettings settings) {
        this(settings, settings.toString());
    }

    /** {@code what} names the thing that is locked. */
    public LockWait(ConnectionSettings settings, String what) {
        this.settings = settings;
        this.what = what;
    }

    /** Waits after a failed attempt, and fails once the time is up. */
    public void pause(String holder) {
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
