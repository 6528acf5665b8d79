package dev.sqlwarehouse.dbt.project;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.MaterializationReader;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.ViewSecurity;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.NodeConfig;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.template.jinja.JinjaTemplate;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.modules.PyJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns config as dbt reads it into the plugin's, with dbt's defaults. */
public record DbtConfig(Dialect dialect, Notes notes, DbtFlags flags) {
    /** These are read at the edge, are refused by {@code Refusals} where they matter, or decide nothing that is stored. */
    private static final Set<String> PASSED_OVER = Set.of(
            "materialized",
            "docs",
            "group",
            "access",
            "quoting",
            "database",
            "target_database",
            "schema",
            "alias",
            "quote_columns",
            "full_refresh",
            "on_configuration_change",
            "concurrent_batches",
            "unlogged",
            "static_analysis",
            "sql_header",
            "predicates",
            "packages",
            "fast",
            "freshness",
            "persist_docs",
            "on_table_exists",
            "view_security",
            "views_enabled",
            "on_error",
            "latest_version_pointer",
            "merge_clauses",
            "merge_on_using_columns",
            "merge_update_condition",
            "merge_insert_condition",
            "merge_update_set_expressions",
            "merge_returning_columns",
            "sync_nested_columns",
            "table_format");

    private static final Set<String> OF_INCREMENTAL = Set.of(
            "incremental_strategy",
            "on_schema_change",
            "merge_update_columns",
            "merge_exclude_columns",
            "incremental_predicates");
    private static final Set<String> OF_SCRIPTED = Set.of(
            "enabled",
            "tags",
            "meta",
            "description",
            "pre_hook",
            "post_hook",
            "event_time",
            "full_refresh",
            "export",
            "refresh_interval");

    private static final Pattern KEY_PARTS = Pattern.compile(
            "(?i)'[^']*'|\\|\\||[(),\\s]|::\\s*(?:text|varchar)|\\bas\\s+(?:text|varchar)\\b|\\b(?:concat|concat_ws|cast)(?=\\s*\\()");

    private static final Pattern CAST_TO_TIME = Pattern.compile(
            "(?i)^(?:cast\\s*\\(\\s*(\\w+|\"[^\"]+\")\\s+as\\s+timestamp\\s*\\)|(\\w+|\"[^\"]+\")\\s*::\\s*timestamp)$");

    /** Layers config as {@link ConfigLayers#layer} does, but lets the nearer layer spell the hooks with a hyphen. */
    public static Mapping layer(Mapping farther, Mapping nearer) {
        Mapping spelled = nearer;
        for (String hook : List.of("pre-hook", "post-hook")) {
            Optional<Value> written = nearer.get(hook);
            spelled = written.isEmpty()
                    ? spelled
                    : DbtYaml.without(spelled, hook).with(hook.replace('-', '_'), written.get());
        }
        for (String key : List.of("pre_hook", "post_hook")) {
            if (spelled.list(key).stream().anyMatch(hook -> hookInJson(hook).isPresent())) {
                Value written = spelled.get(key).orElseThrow();
                List<Value> hooks = written.asList().stream()
                        .map(hook -> hookInJson(hook).orElse(hook))
                        .toList();
                spelled = spelled.with(
                        key,
                        written instanceof Value.Sequence ? DbtYaml.list(written.location(), hooks) : hooks.get(0));
            }
        }
        return ConfigLayers.layer(farther, spelled);
    }

    /** Macros such as {@code after_commit} give a hook in this form. */
    public static Optional<Value> hookInJson(Value hook) {
        return hook instanceof Value.Scalar text && text.text().stripLeading().matches("(?s)\\{\\s*\".*")
                ? PyJson.read(text.text())
                        .map(read -> DbtYaml.without(
                                PyValues.toValue(read, hook.location()).asMapping("a hook"), "index"))
                : Optional.empty();
    }

    /** Returns the materialization or strategy that a node with this config needs, if the plugin lacks it. */
    public static Optional<Problem> absent(Section section, Mapping written) {
        if (section == Section.SNAPSHOTS) {
            return unknown(written, "strategy", SnapshotConfig.Strategy.class, "use check or timestamp");
        }
        return section != Section.MODELS
                ? Optional.empty()
                : unknown(
                                written,
                                "materialized",
                                MaterializationReader.Kind.class,
                                "use view, table, incremental or dynamic")
                        .or(() -> isIncremental(written) && !strategy(written).equals("default")
                                ? unknown(
                                        written,
                                        "incremental_strategy",
                                        Materialization.Strategy.class,
                                        "use append, merge, delete+insert or microbatch")
                                : Optional.empty());
    }

    private static <E extends Enum<E>> Optional<Problem> unknown(
            Mapping written, String key, Class<E> choices, String fix) {
        return written.text(key)
                .filter(word -> !Mapping.words(choices).contains(word.toLowerCase(Locale.ROOT)))
                .map(word -> new Problem(written.locationOf(key), key + "='" + word + "' is not supported", fix));
    }

    public static boolean isIncremental(Mapping written) {
        return written.text("materialized").equals(Optional.of("incremental"));
    }

    public static String strategy(Mapping written) {
        return written.text("incremental_strategy").orElse("default");
    }

    /** Translates the config, and warns of the keys that have no effect. */
    public Mapping checked(Section section, Mapping written) {
        // A disabled node may be meant for another warehouse, whose keys are no mistake.
        if (isEnabledOrUnrendered(written)) {
            notes.keep(written, "config", ConfigLayers.keys(section), PASSED_OVER);
        }
        return translate(section, written);
    }

    /** Returns what the plugin needs to know of a model that a script builds. The script reads the rest, so that is in the fingerprint. */
    public static Mapping forScript(Mapping written, String script) {
        Mapping fingerprinted =
                written.filter(key -> !NodeConfig.NOT_FINGERPRINTED.contains(key) && !key.endsWith("_hook"));
        return DbtYaml.with(
                DbtYaml.with(written.filter(OF_SCRIPTED::contains), "materialized", "table"),
                "script",
                Fingerprint.of(fingerprinted.canonical() + script));
    }

    public Mapping translate(Section section, Mapping written) {
        Mapping config = written.filter(ConfigLayers.keys(section)::contains);
        if (section == Section.DATA_TESTS) {
            return flags.isOn(DbtFlags.Flag.STORE_FAILURES)
                            && config.get("store_failures").isEmpty()
                    ? DbtYaml.with(config, "store_failures", "true")
                    : config;
        }
        if (config.get("contract").isPresent()) {
            Mapping contract = config.mapping("contract").filter("enforced"::equals);
            config = config.with(
                    "contract", section == Section.MODELS ? DbtYaml.with(contract, "ordered", "true") : contract);
        }
        Optional<Value> header = written.get("sql_header");
        if (header.isPresent()) {
            config = config.with(
                    "pre_hook",
                    DbtYaml.list(
                            header.get().location(),
                            Stream.concat(config.list("pre_hook").stream(), header.stream())
                                    .toList()));
        }
        boolean absent = absent(section, written).isPresent();
        return switch (section) {
            case MODELS ->
                absent
                        ? DbtYaml.with(config.filter(key -> !OF_INCREMENTAL.contains(key)), "materialized", "table")
                        : model(config, written);
            case SNAPSHOTS ->
                withKeyColumns(
                        absent
                                ? DbtYaml.with(DbtYaml.with(config, "strategy", "check"), "check_cols", "all")
                                : withPlainColumns(config));
            default -> seed(config);
        };
    }

    /** Only dbt-trino reads the key. */
    public Optional<ViewSecurity> viewSecurity(Mapping written) {
        return dialect.engine().equals("trino")
                ? written.choice("view_security", ViewSecurity.class)
                : Optional.empty();
    }

    private static boolean isEnabledOrUnrendered(Mapping written) {
        return written.text("enabled").filter(JinjaTemplate::hasMarks).isPresent() || ConfigLayers.isEnabled(written);
    }

    private Mapping model(Mapping config, Mapping written) {
        if (!isIncremental(config)) {
            boolean view = MaterializationReader.kind(config) == MaterializationReader.Kind.VIEW;
            Mapping own = config.filter(key -> !OF_INCREMENTAL.contains(key) && !(view && key.equals("indexes")));
            // The key stays for the fingerprint alone, where it is not the default.
            return view && viewSecurity(written).equals(Optional.of(ViewSecurity.INVOKER))
                    ? DbtYaml.with(own, "view_security", "invoker")
                    : own;
        }
        String strategy = strategy(config).equals("default")
                ? (dialect.engine().equals("trino") ? "append" : "delete+insert")
                : strategy(config);
        strategy = config.list("unique_key").isEmpty() && !strategy.equals("microbatch") ? "append" : strategy;
        Mapping own = DbtYaml.with(
                DbtYaml.with(config, "incremental_strategy", strategy),
                "on_schema_change",
                config.text("on_schema_change").orElse("ignore"));
        own = written.get("predicates").isEmpty()
                ? own
                : own.with("incremental_predicates", written.get("predicates").get());
        for (String key : List.of("merge_update_columns", "merge_exclude_columns")) {
            own = strategy.equals("merge") && !own.list(key).isEmpty() ? own : DbtYaml.without(own, key);
        }
        return withKeyColumns(
                strategy.equals("merge") || strategy.equals("delete+insert")
                        ? own
                        : DbtYaml.without(own, "incremental_predicates"));
    }

    /** dbt once took several columns only as one expression, such as {@code a || '-' || b}. It stands for those columns. */
    private static Mapping withKeyColumns(Mapping config) {
        List<Value> columns = new ArrayList<>();
        for (String key : config.texts("unique_key")) {
            columnsOfKey(key)
                    .orElse(List.of(unquoted(key)))
                    .forEach(name -> columns.add(Value.Scalar.ofText(config.locationOf("unique_key"), name)));
        }
        return columns.isEmpty()
                ? config
                : config.with("unique_key", DbtYaml.list(config.locationOf("unique_key"), columns));
    }

    private static Optional<List<String>> columnsOfKey(String written) {
        // A surrogate key of dbt_utils tells apart just what its columns do.
        String key = written.contains("'_dbt_utils_surrogate_key_null_'")
                ? written.replaceAll("(?i)\\b(md5|coalesce)\\s*\\(", "(")
                : written;
        List<String> names = Stream.of(KEY_PARTS.split(key, -1))
                .filter(part -> !part.isEmpty())
                .toList();
        boolean understood = names.stream().allMatch(name -> name.matches("\\w+"))
                && (names.size() == 1 || key.matches("(?s).*(\\|\\||,).*"))
                && !key.matches("(?is).*\\b(?!concat|cast)\\w+\\s*\\(.*");
        return understood ? Optional.of(names) : Optional.empty();
    }

    /** Returns whether rows are matched by a function of their columns, which may also give a key to rows with a NULL. */
    public static boolean hasComputedKey(Mapping config) {
        return config.texts("unique_key").stream()
                .anyMatch(key -> key.matches("(?is).*\\b(?!concat|cast)\\w+\\s*\\(.*")
                        || (columnsOfKey(key).isEmpty()
                                && unquoted(key).equals(key)
                                && key.matches("(?s).*[(|:+*/].*")));
    }

    /** dbt pastes these into SQL, so they may be quoted or cast. The plugin quotes names, and casts {@code updated_at}, itself. */
    private static Mapping withPlainColumns(Mapping config) {
        Mapping plain = config.text("updated_at")
                .map(text -> DbtYaml.with(
                        config,
                        "updated_at",
                        unquoted(CAST_TO_TIME.matcher(text.strip()).replaceFirst("$1$2"))))
                .orElse(config);
        Location location = config.locationOf("check_cols");
        return config.get("check_cols").isEmpty()
                ? plain
                : plain.with(
                        "check_cols",
                        DbtYaml.list(
                                location,
                                config.texts("check_cols").stream()
                                        .map(name -> Value.Scalar.ofText(location, unquoted(name)))
                                        .toList()));
    }

    private static String unquoted(String name) {
        return name.replaceFirst("^\"([^\"]*)\"$", "$1");
    }

    /** A declared type means what it does to the engine. */
    private Mapping seed(Mapping config) {
        Mapping types = config.mapping("column_types");
        for (String column : List.copyOf(types.keys())) {
            String declared = types.text(column).orElse("").strip();
            boolean widened = declared.equalsIgnoreCase("float")
                    && dialect.engine().equals("duckdb")
                    && flags.isOn(DbtFlags.Flag.DUCKDB_FLOAT_AS_DOUBLE);
            String type = widened ? "double" : declared;
            boolean bare = dialect.engine().equals("duckdb") && type.matches("(?i)numeric|decimal");
            types = DbtYaml.with(
                    types,
                    column,
                    bare
                            ? "decimal(18,3)"
                            : dialect.parseType(type.equalsIgnoreCase("string") ? "text" : type)
                                    .standardName());
        }
        return types.keys().isEmpty() ? config : config.with("column_types", types);
    }
}
