package dev.sqlwarehouse.app;

import org.slf4j.LoggerFactory;

/** Starts the logging facade that Jdbi and other libraries use. */
final class Slf4j {
    private static final String VERBOSITY = "slf4j.internal.verbosity";

    private Slf4j() {}

    /** Where the application has no logger, SLF4J would say so on the standard error, and the library must print nothing. */
    static void startQuietly() {
        if (System.getProperties().putIfAbsent(VERBOSITY, "ERROR") == null) {
            try {
                LoggerFactory.getILoggerFactory();
            } finally {
                System.clearProperty(VERBOSITY);
            }
        }
    }
}
