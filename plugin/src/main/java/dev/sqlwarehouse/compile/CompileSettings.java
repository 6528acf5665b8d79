package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.project.Mapping;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;

/** What compiling depends on besides the project's files. {@code vars} beat those in the files. */
public record CompileSettings(
        String project,
        Path directory,
        Dialect dialect,
        String schema,
        Mapping vars,
        Map<String, String> environment,

        Instant runStartedAt) {

    public String stateSchema() {
        return schema + "__state";
    }
}
