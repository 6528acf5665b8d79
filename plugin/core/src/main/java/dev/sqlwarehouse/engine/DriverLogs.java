package dev.sqlwarehouse.engine;

import java.util.logging.Logger;

/** Silences PostgreSQL's driver, which logs a URL that it cannot read, password and all. */
public final class DriverLogs {
    // The logger is held here, or its level would be forgotten.
    private static final Logger POSTGRES = Logger.getLogger("org.postgresql");

    private DriverLogs() {}

    public static void silence() {
        POSTGRES.setLevel(java.util.logging.Level.OFF);
    }
}
