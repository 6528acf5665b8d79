package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.project.DbtConfig;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.jinja.Macro;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Finds where a project replaces what dbt writes tables with. The plugin's own statements would call none of it. */
record ReplacedMacros(ProjectContext project) {
    private static final String OF_ANY_RELATION =
            " statement run_hooks create_schema apply_grants get_grant_sql get_revoke_sql get_dcl_statement_list call_dcl_statements should_revoke ";
    private static final String OF_ANY_TABLE = OF_ANY_RELATION
            + " create_table_as get_create_table_as_sql get_create_table_options properties create_indexes get_create_index_sql ";
    private static final String OF_CONTRACTS =
            " get_table_columns_and_constraints table_columns_and_constraints get_assert_columns_equivalent assert_columns_equivalent get_select_subquery get_column_names ";
    private static final String OF_NEW_COLUMNS = " alter_column_type alter_relation_add_remove_columns ";
    private static final String OF_VIEWS =
            OF_ANY_RELATION + " create_view_as get_create_view_as_sql create_or_replace_view handle_existing_table ";
    private static final String OF_INCREMENTAL = OF_ANY_TABLE + OF_NEW_COLUMNS
            + " should_full_refresh process_schema_changes check_for_schema_changes sync_column_schemas diff_columns diff_column_data_types incremental_validate_on_schema_change ";
    private static final String OF_APPENDS = " get_incremental_append_sql get_insert_into_sql ";
    private static final String OF_DELETES = " get_incremental_delete_insert_sql get_delete_insert_merge_sql ";
    private static final String OF_MERGES =
            " get_incremental_merge_sql get_merge_sql get_merge_update_columns get_merge_unique_key_match merge_join_clause merge_clause_defaults ";
    private static final String OF_SEEDS = OF_ANY_RELATION
            + " create_indexes get_create_index_sql create_csv_table reset_csv_table load_csv_rows get_csv_sql get_seed_column_quoted_csv seed_column_type create_bindings ";
    private static final String OF_SNAPSHOTS = OF_ANY_TABLE + OF_NEW_COLUMNS
            + " strategy_dispatch build_snapshot_table build_snapshot_staging_table snapshot_staging_table snapshot_merge_sql create_columns post_snapshot"
            + " snapshot_hash_arguments get_dbt_valid_to_current get_snapshot_table_column_names unique_key_fields unique_key_join_on unique_key_is_null unique_key_is_not_null ";
    private static final String OF_THE_CLOCK = " snapshot_get_time current_timestamp ";

    /** Returns the project's macros that dbt would build a node with in place of its own. {@code config} is the node's, as dbt has it. */
    List<Macro> of(DbtPackage home, Section section, Mapping config) {
        String contract = config.mapping("contract").flag("enforced").orElse(false) ? OF_CONTRACTS : "";
        return find(
                home,
                switch (section) {
                    case SEEDS -> OF_SEEDS;
                    case DATA_TESTS -> "get_test_sql should_store_failures";
                    case SNAPSHOTS -> OF_SNAPSHOTS + ofSnapshotStrategy(config);
                    case MODELS ->
                        contract
                                + switch (config.text("materialized")
                                        .orElse("view")
                                        .toLowerCase(Locale.ROOT)) {
                                    case "view" -> OF_VIEWS;
                                    case "incremental" -> OF_INCREMENTAL + ofIncrementalStrategy(config);
                                    default -> OF_ANY_TABLE + " on_table_exists_logic";
                                };
                });
    }

    List<Macro> ofUnitTests() {
        return find(
                project.packages().root(),
                "get_unit_test_sql get_fixture_sql get_expected_sql materialization_unit_default");
    }

    List<Macro> ofFreshness() {
        return find(project.packages().root(), "collect_freshness collect_freshness_custom_sql");
    }

    static Optional<Problem> refusing(List<Macro> replacements) {
        return replacements.stream()
                .findFirst()
                .map(macro -> new Problem(
                        macro.location(),
                        macro.isMaterialization()
                                ? "the project's own " + macro.name().replaceFirst("_(.*)_.*", " '$1'")
                                        + " is not supported"
                                : "the macro " + macro.name() + " replaces one of dbt's own, which is not supported",
                        "remove or rename it, and do in a hook what it adds"));
    }

    private static String ofSnapshotStrategy(Mapping config) {
        boolean readsClock = config.get("updated_at").isEmpty()
                || config.flag("invalidate_hard_deletes").orElse(false)
                || !config.text("hard_deletes").orElse("ignore").equals("ignore");
        return (config.text("strategy").equals(Optional.of("check"))
                        ? " snapshot_check_strategy snapshot_check_all_get_existing_columns "
                        : " snapshot_timestamp_strategy ")
                + (readsClock ? OF_THE_CLOCK : "");
    }

    private String ofIncrementalStrategy(Mapping config) {
        boolean deletes = !config.list("unique_key").isEmpty()
                && !project.dialect().engine().equals("trino");
        return switch (DbtConfig.strategy(config)) {
            case "append" -> OF_APPENDS;
            case "merge" -> OF_MERGES;
            case "delete+insert" -> OF_DELETES;
            case "microbatch" ->
                " get_incremental_microbatch_sql " + (project.dialect().engine().equals("postgres") ? OF_MERGES : "");
            default -> " get_incremental_default_sql " + (deletes ? OF_DELETES : OF_APPENDS);
        };
    }

    private List<Macro> find(DbtPackage home, String macros) {
        return Stream.of(StringUtils.split(macros))
                .flatMap(name -> project.macros().replacementOf(home.name(), name).stream())
                .toList();
    }
}
