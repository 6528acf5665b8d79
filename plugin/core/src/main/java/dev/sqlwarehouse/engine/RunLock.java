package dev.sqlwarehouse.engine;

import java.time.Duration;
import java.util.Set;

/** Represents the right to write, held for one run. */
public interface RunLock extends AutoCloseable {
    /**
     * Holds what a run is about to write, and how other runs should name it while they wait. An engine whose locks do not end
     * with their connection keeps it for {@code term} past each sign of life.
     */
    record Claim(String stateSchema, Set<String> schemas, String holder, Duration term) {}

    /** Is called for each session that opens under the lock. */
    default void admit(Session session) {}

    /** Fails if the lock has been lost. Called before each publish. */
    default void verify() {}

    @Override
    void close();
}
