package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.api.Level;
import dev.sqlwarehouse.api.Listener;
import java.util.function.Consumer;

/** Writes each line of a message as its own entry, so that no text of a user's can pose as one of Maven's. */
record MavenLog(org.apache.maven.plugin.logging.Log maven) implements Listener {
    @Override
    public Level threshold() {
        return maven.isDebugEnabled() ? Level.DEBUG : Level.INFO;
    }

    @Override
    public synchronized void message(Level level, String text) {
        Consumer<String> entry = switch (level) {
            case DEBUG -> maven::debug;
            case INFO -> maven::info;
            case WARN -> maven::warn;
            case ERROR -> maven::error;
        };
        text.lines().forEach(entry);
    }
}
