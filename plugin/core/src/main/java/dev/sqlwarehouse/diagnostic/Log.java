package dev.sqlwarehouse.diagnostic;

/** Says where messages for the user go. */
public interface Log {
    /** Says how much a message matters. */
    enum Level {
        DEBUG,
        INFO,
        WARN,
        ERROR
    }

    void write(Level level, String message);

    default void debug(String message) {
        write(Level.DEBUG, message);
    }

    default void info(String message) {
        write(Level.INFO, message);
    }

    default void warn(String message) {
        write(Level.WARN, message);
    }

    default void error(String message) {
        write(Level.ERROR, message);
    }
}
