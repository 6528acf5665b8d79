package dev.sqlwarehouse.engine;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Tells all the parts of one goal that it is to stop. Any thread may use it. */
public final class Cancellation {
    /** Ends one part's wish to be told. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    private final List<Runnable> actions = new CopyOnWriteArrayList<>();
    private volatile boolean cancelled;

    public void cancel() {
        cancelled = true;
        actions.forEach(Runnable::run);
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** The action runs at once if the goal has been cancelled already, and may run twice. */
    public Registration onCancel(Runnable action) {
        actions.add(action);
        if (cancelled) {
            action.run();
        }
        return () -> actions.remove(action);
    }
}
