package dev.sqlwarehouse.api;

/**
 * Hears of a job as it goes. No text that it is given holds a secret. Several threads may call it at once, and the job waits for
 * each call. An exception from a call fails the work that the call told of.
 */
public interface Listener {
    /** Returns the lowest level of the messages that it wants. */
    default Level threshold() {
        return Level.INFO;
    }

    /** Takes a message of the log. It may have several lines, and has no other control character than those and tabs. */
    default void message(Level level, String text) {}

    /** Is called as a node is handed to a thread. A test that runs within its model's build is only reported as finished. */
    default void nodeStarted(String nodeId) {}

    /** Is called about once a second for each node that is running. */
    default void nodeRunning(NodeProgress progress) {}

    /** Is called for each selected node, also for one that was skipped. */
    default void nodeFinished(NodeResult result) {}
}
