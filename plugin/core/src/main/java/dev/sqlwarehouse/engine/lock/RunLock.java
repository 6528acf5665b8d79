package dev.sqlwarehouse.engine.lock;

import dev.sqlwarehouse.engine.Session;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** Represents one run's right to write. Unless it is to the whole warehouse, the run must also hold each node that it builds. */
public interface RunLock extends AutoCloseable {
    /**
     * Says what a run is about to write, and how other runs should name it while they wait.
     *
     * @param nodes empty where it needs the whole warehouse
     * @param term how long the lock outlasts each sign of life, on an engine where it does not end with its connection
     */
    record Claim(String stateSchema, Set<String> schemas, Optional<Nodes> nodes, String holder, Duration term) {}

    /** Holds the keys of a run's nodes, for an engine that takes them all at the start, and says whether the project has no others. */
    record Nodes(LockKeys keys, boolean areAll) {}

    /** Is called for each session that opens under the lock. */
    default void admit(Session session) {}

    /** Fails if the lock has been lost. It is called before each publish. */
    default void verify() {}

    /** Takes all the keys or none, so that two runs never wait for each other. Returns the holder that is in the way. */
    default Optional<String> tryHold(Session session, LockKeys keys) {
        return Optional.empty();
    }

    default void release(Session session, LockKeys keys) {}

    /** Returns whether no other run has been seen since the lock was taken. Once false, it stays so. */
    default boolean isAlone() {
        return true;
    }

    /** Returns whether no other run can write while it is held. */
    default boolean excludesOthers() {
        return false;
    }

    /** Returns whether two runs that create or grant the same object at once would make one of them fail. */
    default boolean needsTurns() {
        return true;
    }

    @Override
    void close();
}
