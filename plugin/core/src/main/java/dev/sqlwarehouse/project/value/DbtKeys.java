package dev.sqlwarehouse.project.value;

import java.util.Optional;

/** Gives advice on keys that dbt has and this plugin lacks, for which the nearest valid word would mislead. */
final class DbtKeys {
    private DbtKeys() {}

    static Optional<String> advice(String key) {
        return Optional.ofNullable(
                switch (key.replace('-', '_')) {
                    case "sql_header" -> "use a pre_hook";
                    case "partition_by", "cluster_by" ->
                        "on Trino, set properties={\"partitioning\": [...]}; elsewhere use indexes";
                    case "metrics", "semantic_models", "saved_queries", "groups", "analyses" ->
                        "remove it: this plugin has none";
                    case "predicates" -> "write incremental_predicates";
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
