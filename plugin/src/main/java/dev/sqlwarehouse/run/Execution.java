package dev.sqlwarehouse.run;

import java.util.List;

/** Selected nodes on their way through a queue. */
public interface Execution {
    List<NodeResult> run();

    /** Cancels running statements and skips what has not started. Safe to call from any thread. */
    void interrupt();
}
