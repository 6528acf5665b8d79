package dev.sqlwarehouse.app;

import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.engine.Cancellation;
import dev.sqlwarehouse.project.TemporaryFolder;
import dev.sqlwarehouse.run.queue.Progress;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;

/** Holds all that a goal takes from its surroundings. Rows go to {@code out}, and messages to {@code log}. */
record Invocation(
        Host host,
        Path outputDirectory,
        TemporaryFolder temporary,
        Settings settings,
        Cancellation cancellation,
        Progress listener,
        Clock clock,
        Log log,
        Writer out) {
    Invocation with(Settings other) {
        return new Invocation(host, outputDirectory, temporary, other, cancellation, listener, clock, log, out);
    }

    String project() {
        return host.project();
    }

    Path baseDirectory() {
        return host.baseDirectory();
    }

    Map<String, String> environment() {
        return host.environment();
    }
}
