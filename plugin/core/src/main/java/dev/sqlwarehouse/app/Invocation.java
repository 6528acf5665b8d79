package dev.sqlwarehouse.app;

import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.ingest.Libraries;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;

/**
 * Holds all that a goal takes from its surroundings. {@code project} is empty where there is no pom. {@code server} holds the
 * login that {@code warehouse.serverId} names. Rows go to {@code out}, and messages to {@code log}.
 */
public record Invocation(
        String project,
        Path baseDirectory,
        Path buildDirectory,
        Settings settings,
        Optional<Login> server,
        Map<String, String> environment,
        Libraries libraries,
        Clock clock,
        Log log,
        Writer out) {

    Invocation with(Settings other) {
        return new Invocation(
                project, baseDirectory, buildDirectory, other, server, environment, libraries, clock, log, out);
    }

    /** Either part may be empty. */
    public record Login(String user, String password) {
        @Override
        public String toString() {
            return user;
        }
    }
}
