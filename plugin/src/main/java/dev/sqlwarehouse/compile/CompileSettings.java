package dev.sqlwarehouse.compile;

import static dev.sqlwarehouse.sql.SqlText.quote;

import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.sql.Relation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Set;

/**
 * What compiling depends on besides the project's files. {@code vars} beat those in the files. Nodes whose ids are in
 * {@code deferred} are read from another warehouse's relations.
 */
public record CompileSettings(
        String project,
        Path directory,
        Dialect dialect,
        String schema,
        Mapping vars,
        Map<String, String> environment,
        Instant runStartedAt,
        Map<String, Relation> deferred) {

    private static final Set<String> WITHOUT_EFFECT =
            Set.of("tags", "meta", "description", "enabled", "refresh_interval");

    public String stateSchema() {
        return schema + "__state";
    }

    public CompileSettings deferring(Map<String, Relation> relations) {
        return new CompileSettings(project, directory, dialect, schema, vars, environment, runStartedAt, relations);
    }

    /** The text without this warehouse's schema, so that the same project compares equal in another. */
    String portable(String text) {
        String open = quote(schema).substring(0, quote(schema).length() - 1);
        return text.replace(open + "\".", "\"\".").replace(open + "_", "\"_");
    }

    String fingerprint(String sql, Mapping config) {
        return Fingerprint.of(
                portable(sql),
                portable(config.filter(key -> !WITHOUT_EFFECT.contains(key)).canonical()));
    }
}
