package dev.sqlwarehouse.dbt.connection;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.TemporaryFolder;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.SqlText;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Represents a target of dbt-duckdb. */
final class DuckDbTarget {
    /** DuckDB has these built in, or loads them when a query needs them, so a run that needs none works without a network. */
    private static final Pattern LOADED_ON_DEMAND = Pattern.compile(
            "json|parquet|icu|httpfs|https?|s3|aws|azure|delta|excel|fts|iceberg|inet|tpch|tpcds|(postgres|sqlite|mysql)(_scanner)?");

    private static final Pattern PASSWORD = Pattern.compile("(?i)password=(\\S+)|//[^:/]*:([^@]+)@");

    static final List<String> KEYS = List.of(
            "path",
            "attach",
            "settings",
            "config_options",
            "extensions",
            "extension_repositories",
            "external_root",
            "module_paths",
            "keep_open",
            "is_ducklake",
            "disable_transactions");

    private DuckDbTarget() {}

    /** A database in memory is a file that goes when the goal ends. */
    static Target of(Mapping fields, Path directory, TemporaryFolder temporary) {
        String path = fields.text("path")
                .filter(written -> !written.equals(":memory:"))
                .orElseGet(() -> temporary.resolve("memory.duckdb").toString());
        if (path.matches("(md|motherduck|s3|ducklake):.*")) {
            throw new WarehouseException(
                    fields.locationOf("path"), "DuckDB is supported only in a local file", "set path: NAME.duckdb");
        }
        if (fields.flag("is_ducklake").orElse(false)) {
            throw fields.invalid("is_ducklake", "remove it, since DuckDB is supported only in a local file");
        }
        String file = path.replaceFirst(".*[/\\\\]", "");
        if (fields.text("database")
                .filter(name -> !file.equals(name) && !file.startsWith(name + "."))
                .isPresent()) {
            throw fields.invalid("database", "remove it, since the database is the file " + file);
        }
        Mapping settings = fields.mapping("config_options").overriddenBy(fields.mapping("settings"));
        var url = new StringBuilder("jdbc:duckdb:" + directory.resolve(path));
        List<String> secrets = new ArrayList<>();
        String start = Stream.concat(
                        fields.list("extensions").stream().flatMap(DuckDbTarget::loading),
                        fields.mappings("attach").stream().map(other -> attaching(other, directory, secrets)))
                .collect(joining(";\n"));
        if (!start.isEmpty()) {
            // The driver runs what follows this mark for each connection.
            url.append(";session_init_sql_file=")
                    .append(temporary.write(
                            "start.sql",
                            ("/* DUCKDB_CONNECTION_INIT_BELOW_MARKER */\n" + start).getBytes(StandardCharsets.UTF_8)));
        }
        for (String name : settings.keys()) {
            String value = settings.text(name).orElse("");
            if (value.contains(";")) {
                throw new WarehouseException(
                        settings.locationOf(name),
                        "the setting '" + name + "' has a ';', which DuckDB's driver takes for its end",
                        "set it in a pre_hook");
            }
            // The zone is the run's own setting, and the driver refuses a progress bar, which only a session can have.
            if (!name.matches("(?i)timezone|\\w*progress_bar\\w*")) {
                url.append(';').append(name).append('=').append(value);
            }
            if (Target.namesSecret(name) && !value.matches("(?i)true|false")) {
                secrets.add(value);
            }
        }
        return new Target(url.toString(), "", "", secrets);
    }

    private static Stream<String> loading(Value written) {
        Mapping extension = written instanceof Mapping whole
                ? whole
                : Mapping.empty(written.location()).with("name", written);
        String name = extension.requiredText("name");
        if (!name.matches("\\w+")) {
            throw extension.invalid("name", "use letters, digits and _");
        }
        Optional<String> from =
                extension.text("repo").map(repo -> " from " + (repo.matches("\\w+") ? repo : SqlText.literal(repo)));
        return from.isEmpty() && LOADED_ON_DEMAND.matcher(name).matches()
                ? Stream.empty()
                : Stream.of("install " + name + from.orElse(""), "load " + name);
    }

    private static String attaching(Mapping other, Path directory, List<String> secrets) {
        other.allowOnly(
                "a database to attach",
                List.of("path", "alias", "type", "secret", "read_only", "options", "is_ducklake"));
        String path = other.requiredText("path");
        PASSWORD.matcher(path).results().forEach(found -> secrets.add(found.group(found.group(1) == null ? 2 : 1)));
        Mapping options =
                other.filter(Set.of("type", "secret", "read_only")::contains).overriddenBy(other.mapping("options"));
        String listed = options.keys().stream()
                .map(key -> {
                    String value = options.requiredText(key);
                    if (Target.namesSecret(key) && !key.equals("secret")) {
                        secrets.add(value);
                    }
                    return key + " " + (value.matches("(?i)true|false|\\d+|'.*'") ? value : SqlText.literal(value));
                })
                .collect(joining(", "));
        boolean isFile = !path.matches("(?s):memory:|\\w\\w+:.*|.*=.*");
        return "attach if not exists "
                + SqlText.literal(isFile ? directory.resolve(path).toString() : path)
                + other.text("alias")
                        .map(alias -> " as \"" + alias.replace("\"", "\"\"") + "\"")
                        .orElse("") + (listed.isEmpty() ? "" : " (" + listed + ")");
    }
}
