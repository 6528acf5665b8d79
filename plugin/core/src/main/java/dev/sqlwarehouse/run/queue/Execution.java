package dev.sqlwarehouse.run.queue;

import dev.sqlwarehouse.run.NodeResult;
import java.util.List;

/** Works through the selected nodes of a queue. */
public interface Execution {
    List<NodeResult> run();

    /** Does what is left once the results have been reported. */
    default void finish(List<NodeResult> results) {}

    /** Cancels running statements and skips what has not started. Safe to call from any thread. */
    void interrupt();
}
