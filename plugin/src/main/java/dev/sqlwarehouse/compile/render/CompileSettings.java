package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.value.Mapping;
import java.time.Instant;
import java.util.Map;

/** What compiling depends on besides the project's files. {@code vars} beat those in the files. */
public record CompileSettings(
        String project,
        Dialect dialect,
        String target,
        String schema,
        boolean exactSchemas,
        Mapping vars,
        Map<String, String> environment,
        Instant runStartedAt) {
    public String stateSchema() {
        return schema + "__state";
    }
}
