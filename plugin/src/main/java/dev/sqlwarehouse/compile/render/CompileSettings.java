package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.Globals;
import java.time.Instant;
import java.util.HashMap;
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
        Instant runStartedAt,
        Conventions conventions) {
    public CompileSettings following(Conventions others) {
        return new CompileSettings(
                project, dialect, target, schema, exactSchemas, vars, environment, runStartedAt, others);
    }

    /** What templates read, with these vars and with more environment variables. */
    public Globals globals(Mapping visibleVars, Map<String, String> moreEnvironment) {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(moreEnvironment);
        return new Globals(dialect, target, schema, visibleVars, all);
    }

    public String stateSchema() {
        return schema + "__state";
    }
}
