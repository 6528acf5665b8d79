package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.diagnostic.Log;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Tries work again that clashed with another writer. The work must commit nothing unless it commits all. */
public record Retries(String subject, Log log) {
    private static final int MOST_ATTEMPTS = 4;
    private static final int LONGEST_PAUSE_MILLIS = 400;

    public <T> T of(Supplier<T> work) {
        for (int attempt = 1; ; attempt++) {
            try {
                return work.get();
            } catch (DatabaseException failure) {
                if (failure.kind() != DatabaseException.Kind.CONFLICT || attempt == MOST_ATTEMPTS) {
                    throw failure;
                }
                log.info(subject + " clashed with another writer and is tried again: " + failure.getMessage());
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(
                        (long) attempt * ThreadLocalRandom.current().nextInt(LONGEST_PAUSE_MILLIS)));
            }
        }
    }

    public void run(Runnable work) {
        of(() -> {
            work.run();
            return this;
        });
    }
}
