package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.diagnostic.Variables;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.template.Globals;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;

/** Holds what compiling depends on besides the project's files. {@code vars} beat those in the files. */
public record CompileSettings(
        String project,
        Dialect dialect,
        String target,
        String schema,
        Places places,
        Mapping vars,
        Map<String, String> environment,
        Instant runStartedAt,
        ZoneId zone,
        ZoneOrigin zoneOrigin,
        Conventions conventions) {
    /** Says who chose the time zone. */
    public enum ZoneOrigin {
        SETTING,
        DEFAULT,
        /** Not every goal asks the server, so its zone is in no fingerprint. */
        SERVER
    }

    public CompileSettings following(Conventions others) {
        return new CompileSettings(
                project, dialect, target, schema, places, vars, environment, runStartedAt, zone, zoneOrigin, others);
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
                zone,
                zoneOrigin,
                conventions);
    }

    /** Returns what templates read, with these vars and with more environment variables. */
    public Globals globals(Mapping visibleVars, Map<String, String> moreEnvironment) {
        Map<String, String> all = Variables.overridden(environment, moreEnvironment);
        return new Globals(dialect, target, schema, visibleVars, all, zone);
    }

    public String stateSchema() {
        return stateSchemaOf(schema);
    }

    public static String stateSchemaOf(String schema) {
        return schema + "__state";
    }

    public CompileSettings at(Instant instant) {
        return new CompileSettings(
                project, dialect, target, schema, places, vars, environment, instant, zone, zoneOrigin, conventions);
    }
}
