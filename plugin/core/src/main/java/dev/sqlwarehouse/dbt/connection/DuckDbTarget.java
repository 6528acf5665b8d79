package dev.sqlwarehouse.dbt.connection;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Represents a target of dbt-duckdb. */
final class DuckDbTarget {
    /** An extension that a query needs is loaded by DuckDB itself, or else that query fails. */
    static final List<String> KEYS = List.of(
            "path",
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

    static Target of(Mapping fields, Path directory) {
        String path = fields.text("path").orElse(":memory:");
        if (path.matches(":memory:|(md|motherduck|s3|ducklake):.*")) {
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
}
