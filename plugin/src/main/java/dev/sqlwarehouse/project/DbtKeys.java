package dev.sqlwarehouse.project;

import java.util.Optional;

/** Advice on keys that dbt has and this plugin lacks, for which the nearest valid word would mislead. */
final class DbtKeys {
    private DbtKeys() {}

    static Optional<String> advice(String key) {
        return Optional.ofNullable(
                switch (key.replace('-', '_')) {
                    case "pre_hook", "post_hook", "on_run_start", "on_run_end", "sql_header" ->
                        "remove it: there are no hooks, and a template yields one query";
                    case "grants" -> "remove it, and grant in the database; a rebuild keeps grants";
                    case "profile", "database", "target_database" ->
                        "remove it: the setting warehouse.url names the database";
                    case "model_paths", "seed_paths", "snapshot_paths", "macro_paths", "test_paths" ->
                        "remove it: the folders under warehouse.directory have fixed names";
                    case "config_version", "require_dbt_version", "analysis_paths", "target_path", "clean_targets" ->
                        "remove it: only dbt needs it";
                    default -> null;
                });
    }
}
