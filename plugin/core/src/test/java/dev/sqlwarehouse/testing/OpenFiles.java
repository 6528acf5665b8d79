package dev.sqlwarehouse.testing;

import dev.sqlwarehouse.engine.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Opening and closing a DuckDB file takes half the time of a small goal. So the inner loop, which registers this extension,
 * leaves a test's file open from one write to the next. Every other run opens it for each goal, as users' runs do.
 */
public final class OpenFiles implements BeforeEachCallback, AfterEachCallback {
    private static final ThreadLocal<List<Holder>> OF_TEST = new ThreadLocal<>();

    /** Holds one project's file open, except while a goal runs that may open it read-only. */
    static final class Holder {
        private final Supplier<Session> connect;
        private boolean allowed;
        private int readers;
        private Session held;

        Holder(Supplier<Session> connect, boolean onDuckDb) {
            this.connect = connect;
            this.allowed = onDuckDb && OF_TEST.get() != null && OF_TEST.get().add(this);
        }

        synchronized void hold() {
            if (allowed && readers == 0 && held == null) {
                held = connect.get();
            }
        }

        synchronized void changeReaders(int by) {
            readers += by;
            if (held != null) {
                held.close();
                held = null;
            }
        }

        synchronized void end() {
            allowed = false;
            changeReaders(0);
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        OF_TEST.set(new ArrayList<>());
    }

    @Override
    public void afterEach(ExtensionContext context) {
        OF_TEST.get().forEach(Holder::end);
        OF_TEST.remove();
    }
}
