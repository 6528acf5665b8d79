package dev.sqlwarehouse.app.goals;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** While it is open, Ctrl-C or a termination signal interrupts the work, and the JVM waits for it to wind up. */
public final class InterruptGuard implements AutoCloseable {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(20);

    private final CountDownLatch finished = new CountDownLatch(1);
    private final Thread hook;

    public InterruptGuard(Runnable interrupt) {
        hook = new Thread(
                () -> {
                    interrupt.run();
                    try {
                        boolean unused = finished.await(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS);
                    } catch (InterruptedException impatient) {
                        Thread.currentThread().interrupt();
                    }
                },
                "warehouse-interrupt");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            finished.countDown();
        }
    }
}
