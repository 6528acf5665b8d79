package dev.sqlwarehouse.dbt.project;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.graph.Selector;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.YamlReader;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Holds dbt's flags, from its variables and its files. The location of one from a variable is that variable's name. Each of
 * dbt's flags is a {@link Flag}, or is known to decide no rows, place, access or failure.
 */
public record DbtFlags(Mapping values) {
    public static final DbtFlags NONE = new DbtFlags(Mapping.empty(Location.NONE));

    private static final String PREFIX = "DBT_";
    private static final String ENGINE_PREFIX = "DBT_ENGINE_";

    /** Says where dbt reads a flag. */
    private enum Origin {
        VARIABLE,
        PROJECT,
        BOTH
    }

    /** Lists the flags that have their effect here, or are refused where they would have one. */
    public enum Flag {
        TARGET(Origin.VARIABLE),
        PROFILE(Origin.VARIABLE),
        PROFILES_DIR(Origin.VARIABLE),
        PROJECT_DIR(Origin.VARIABLE),
        PACKAGE_HUB_URL(Origin.VARIABLE),
        FULL_REFRESH(Origin.VARIABLE),
        EVENT_TIME_START(Origin.VARIABLE),
        EVENT_TIME_END(Origin.VARIABLE),
        STATE(Origin.VARIABLE),
        ARTIFACT_STATE_PATH(Origin.VARIABLE),
        DEFER(Origin.VARIABLE),
        DEFER_TO_STATE(Origin.VARIABLE),
        DEFER_STATE(Origin.VARIABLE),
        FAVOR_STATE(Origin.VARIABLE),
        FAVOR_STATE_MODE(Origin.VARIABLE),
        EMPTY(Origin.VARIABLE),
        SAMPLE(Origin.VARIABLE),
        STORE_FAILURES(Origin.VARIABLE),
        RESOURCE_TYPES(Origin.VARIABLE),
        EXCLUDE_RESOURCE_TYPES(Origin.VARIABLE),
        FAIL_FAST(Origin.BOTH),
        INDIRECT_SELECTION(Origin.BOTH),
        WARN_ERROR(Origin.BOTH),
        WARN_ERROR_OPTIONS(Origin.BOTH),
        REQUIRE_ALL_WARNINGS_HANDLED_BY_WARN_ERROR(Origin.PROJECT),
        REQUIRE_EXPLICIT_PACKAGE_OVERRIDES_FOR_BUILTIN_MATERIALIZATIONS(Origin.PROJECT),
        REQUIRE_REF_SEARCHES_NODE_PACKAGE_BEFORE_ROOT(Origin.PROJECT),
        REQUIRE_SQL_HEADER_IN_TEST_CONFIGS(Origin.PROJECT),
        ALLOW_JINJA_FILE_EXTENSIONS(Origin.PROJECT),
        LATEST_VERSION_POINTER_ENABLED_BY_DEFAULT(Origin.PROJECT),
        ENABLE_TRUTHY_NULLS_EQUALS_MACRO(Origin.PROJECT),
        DUCKDB_FLOAT_AS_DOUBLE(Origin.PROJECT);

        private final Origin origin;

        Flag(Origin origin) {
            this.origin = origin;
        }

        public static Optional<Flag> named(String key) {
            return Stream.of(values())
                    .filter(flag -> flag.toString().equals(key))
                    .findFirst();
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** These are about dbt's own logs, caches, parser and artifacts. Each has a variable too. */
    private static final Set<String> OF_DBT_ITSELF = words("""
            cache_selected_only clean_project_files_only debug download_dir export_saved_queries hints_enabled host
            include_saved_query introspect invocation_env log_cache_events log_file_max_bytes log_format log_format_file
            log_level log_level_file log_path macro_debugging maximum_seed_size_mib no_print partial_parse
            partial_parse_file_diff partial_parse_file_path populate_cache print printer_width quiet
            send_anonymous_usage_stats show_resource_report single_threaded sqlparse static_parser target_path
            upload_to_artifacts_ingest_api use_colors use_colors_file use_experimental_parser use_fast_test_edges
            use_v2_parser v2_parser version_check write_json""");

    /** These check how a project is spelled, loosen what is always strict here, or belong to what is absent here. */
    private static final Set<String> WITHOUT_LOSS = words("""
            enable_grouped_warn_error_parser_logs enable_iceberg_materializations
            require_batched_execution_for_custom_microbatch_strategy require_certificate_validation
            require_corrected_analysis_fqns require_event_names_in_deprecations require_generic_test_arguments_property
            require_nested_cumulative_type_params require_ref_prefers_node_package_to_root require_resource_names_without_spaces
            require_source_and_semantic_model_names_without_spaces require_unique_project_resource_names
            require_valid_schema_from_generate_schema_name require_yaml_configuration_for_mf_time_spines
            restrict_direct_pg_catalog_access skip_nodes_if_on_run_start_fails source_freshness_run_project_hooks
            state_modified_compare_more_unrendered_values state_modified_compare_vars support_custom_ref_kwargs
            use_catalogs_v2 use_info_schema_for_columns use_managed_iceberg use_materialization_v2
            use_replace_on_for_insert_overwrite use_user_folder_for_python validate_macro_args""");

    private static final Pattern OF_ANOTHER_ADAPTER = Pattern.compile("(bigquery|databricks|redshift|snowflake)_.*");

    static Set<String> words(String text) {
        return Set.of(text.split("\\s+", -1));
    }

    /** Returns the variables, with each flag's under both of its names. As in dbt, {@code DBT_ENGINE_X} beats {@code DBT_X}. */
    public static Map<String, String> underBothNames(Map<String, String> environment) {
        Map<String, String> all = new HashMap<>(environment);
        variableKeys()
                .forEach(key -> variableOf(key, environment)
                        .map(environment::get)
                        .ifPresent(value -> {
                            all.put(PREFIX + key.toUpperCase(Locale.ROOT), value);
                            all.put(ENGINE_PREFIX + key.toUpperCase(Locale.ROOT), value);
                        }));
        return all;
    }

    private static Stream<String> variableKeys() {
        return Stream.concat(
                Stream.of(Flag.values())
                        .filter(flag -> flag.origin != Origin.PROJECT)
                        .map(Flag::toString),
                OF_DBT_ITSELF.stream());
    }

    private static Optional<String> variableOf(String key, Map<String, String> environment) {
        return Stream.of(ENGINE_PREFIX, PREFIX)
                .map(prefix -> prefix + key.toUpperCase(Locale.ROOT))
                .filter(name -> !environment.getOrDefault(name, "").isEmpty())
                .findFirst();
    }

    /** Variables beat the {@code project}'s flags, and those beat the {@code user}'s, which may be of any kind. */
    public static DbtFlags read(Map<String, String> environment, Mapping project, Mapping user) {
        var problems = new Problems();
        List<String> variables = variableKeys()
                .map(key -> ENGINE_PREFIX + key.toUpperCase(Locale.ROOT))
                .toList();
        // Other names that start with DBT_ are the user's own, but dbt reserves these.
        new TreeSet<>(environment.keySet())
                .stream()
                        .filter(name -> name.startsWith(ENGINE_PREFIX) && !variables.contains(name))
                        .forEach(name -> problems.add(
                                Location.NONE,
                                "the variable " + name + " is not supported",
                                Spelling.suggest(name, variables, "unset it")));
        List<String> known = Stream.of(Flag.values()).map(Flag::toString).toList();
        // dbt passes over a flag that it does not know, but a slip in a name would lose what was asked for.
        for (String key : unknownIn(project)) {
            Spelling.nearest(key, known)
                    .ifPresent(near -> problems.add(
                            project.locationOf(key),
                            "the flag '" + key + "' is not supported",
                            "did you mean '" + near + "'?"));
        }
        problems.throwIfAny();
        Mapping values = user.filter(key -> isReadFrom(Origin.VARIABLE, key))
                .overriddenBy(project.filter(key ->
                        isReadFrom(Origin.PROJECT, key) && project.get(key).isPresent()));
        for (String key : known) {
            Optional<String> variable = variableOf(key, environment).filter(name -> isReadFrom(Origin.VARIABLE, key));
            if (variable.isPresent()) {
                values = values.with(
                        key,
                        Value.Scalar.ofText(
                                Location.of(variable.get()), requireNonNull(environment.get(variable.get()))));
            }
        }
        return new DbtFlags(values);
    }

    public static List<String> unknownIn(Mapping flags) {
        return flags.keys().stream()
                .filter(key -> Flag.named(key).isEmpty()
                        && !OF_DBT_ITSELF.contains(key)
                        && !WITHOUT_LOSS.contains(key)
                        && !OF_ANOTHER_ADAPTER.matcher(key).matches())
                .toList();
    }

    private static boolean isReadFrom(Origin origin, String key) {
        return Flag.named(key)
                .filter(flag -> flag.origin == origin || flag.origin == Origin.BOTH)
                .isPresent();
    }

    public Optional<String> text(Flag flag) {
        return values.text(flag.toString());
    }

    public boolean isOn(Flag flag) {
        return isOn(flag, false);
    }

    public boolean isOn(Flag flag, boolean byDefault) {
        String word = text(flag).orElse(String.valueOf(byDefault)).strip();
        boolean on = word.matches("(?i)1|t(rue)?|y(es)?|on");
        if (!on && !word.matches("(?i)0|f(alse)?|no?|off")) {
            throw values.invalid(flag.toString(), "use true or false");
        }
        return on;
    }

    public Selector.Indirect indirectSelection() {
        return values.choice(Flag.INDIRECT_SELECTION.toString(), Selector.Indirect.class)
                .orElse(Selector.Indirect.EAGER);
    }

    /** A variable holds such a value as YAML. */
    Mapping mapping(Flag flag) {
        return values.get(flag.toString()).orElse(null) instanceof Value.Scalar text
                ? YamlReader.readLikePyYaml(new TextFile(text.location().path(), text.text()))
                        .asMapping(flag.toString())
                : values.mapping(flag.toString());
    }

    public Location locationOf(Flag flag) {
        return values.locationOf(flag.toString());
    }

    public WarehouseException unsupported(Flag flag, String fix) {
        return new WarehouseException(
                locationOf(flag), flag + "='" + text(flag).orElse("") + "' is not supported", fix);
    }
}
