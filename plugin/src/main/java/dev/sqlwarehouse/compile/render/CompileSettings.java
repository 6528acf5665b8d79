package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Relation;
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
        Places places,
        Mapping vars,
        Map<String, String> environment,
        Instant runStartedAt,
        Conventions conventions) {
    public CompileSettings following(Conventions others) {
        return new CompileSettings(project, dialect, target, schema, places, vars, environment, runStartedAt, others);
    }

    public CompileSettings placing(Map<String, Relation> fixed) {
        return new CompileSettings(
                project,
                dialect,
                target,
                schema,
                new Places(places.naming(), fixed),
                vars,
                environment,
                runStartedAt,
                conventions);
    }

    /** What templates read, with these vars and with more environment variables. */
    public Globals globals(Mapping visibleVars, Map<String, String> moreEnvironment) {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(moreEnvironment);
        return new Globals(dialect, target, schema, visibleVars, all);
    }

    public String stateSchema() {
        return stateSchemaOf(schema);
    }

    public static String stateSchemaOf(String schema) {
        return schema + "__state";
    }
}
