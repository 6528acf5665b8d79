package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.report.TerminalText;
import java.util.function.Consumer;

/** Writes each line of a message as its own entry, so that no text of a user's can pose as one of Maven's. */
record MavenLog(org.apache.maven.plugin.logging.Log maven) implements Log {
    @Override
    public synchronized void write(Level level, String message) {
        if (level == Level.DEBUG && !maven.isDebugEnabled()) {
            return;
        }
        Consumer<String> entry = switch (level) {
            case DEBUG -> maven::debug;
            case INFO -> maven::info;
            case WARN -> maven::warn;
            case ERROR -> maven::error;
        };
        TerminalText.inert(message).lines().forEach(entry);
    }
}
