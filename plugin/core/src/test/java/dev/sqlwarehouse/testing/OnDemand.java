package dev.sqlwarehouse.testing;

import java.util.function.Supplier;
import org.junit.jupiter.api.Assumptions;

/** Starts a server for the first test that asks, and remembers the outcome so that later tests do not wait again. */
final class OnDemand<T> {
    private final String name;
    private final Supplier<T> start;
    private T server;
    private RuntimeException failure;

    /** The machine lacks what the server needs; the message says how to get it. Any other failure fails the test. */
    static final class Unavailable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unavailable(String howToGetIt) {
            super(howToGetIt);
        }
    }

    OnDemand(String name, Supplier<T> start) {
        this.name = name;
        this.start = start;
    }

    synchronized T get() {
        if (server == null && failure == null) {
            try {
                server = start.get();
            } catch (RuntimeException cause) {
                failure = cause;
                if (maySkip()) {
                    System.err.println("Skipping the tests that need " + name + ": " + cause.getMessage());
                }
            }
        }
        if (maySkip()) {
            Assumptions.abort(name + " is not available: " + failure.getMessage());
        }
        if (failure != null) {
            throw new IllegalStateException(name + " did not start: " + failure.getMessage(), failure);
        }
        return server;
    }

    private boolean maySkip() {
        return failure instanceof Unavailable && !Boolean.getBoolean("servers.required");
    }
}
