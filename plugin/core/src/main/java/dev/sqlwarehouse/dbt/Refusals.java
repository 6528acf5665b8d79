package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.dbt.context.MacroLibrary;
import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.context.Subject;
import dev.sqlwarehouse.dbt.project.DbtConfig;
import dev.sqlwarehouse.dbt.project.DbtFlags;
import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.jinja.Macro;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tells why a node cannot be built as dbt would build it. Such a node fails in its turn, so that the rest of the project builds. */
record Refusals(ProjectContext project, Instant now) {
    private static final List<String> OF_DUCKDB_MERGES = List.of(
            "merge_clauses",
            "merge_on_using_columns",
            "merge_update_condition",
            "merge_insert_condition",
            "merge_update_set_expressions");

    Optional<Problem> of(DbtNode node) {
        Section section = node.draft().section();
        Mapping config = node.config();
        Subject subject = Subject.of(node);
        if (section == Section.DATA_TESTS) {
            return ofTest(subject);
        }
        if (node.draft().path().path().matches(".*\\.(py|js)")) {
            return Optional.of(new Problem(
                    node.draft().location(),
                    "a " + (node.draft().path().path().endsWith(".py") ? "Python " : "JavaScript ") + node.type()
                            + " is not supported",
                    "write it in SQL, or leave it to dbt and read its table as a source"));
        }
        var scripts = new Scripts(project);
        if (scripts.of(subject).isPresent()) {
            return elsewhere(subject).or(() -> ofScripted(node));
        }
        Optional<Macro> own = section == Section.MODELS ? Optional.empty() : scripts.materialization(section.noun());
        return DbtConfig.absent(section, config)
                .or(() -> elsewhere(subject))
                .or(() -> section == Section.MODELS
                        ? ofModel(node, config)
                        : unless(config, "materialized", section.noun(), "remove it"))
                .or(() -> ofStorage(config))
                .or(() -> ReplacedMacros.refusing(own.map(List::of)
                        .orElseGet(() -> new ReplacedMacros(project).of(node.home(), section, config))));
    }

    private Optional<Problem> ofScripted(DbtNode node) {
        Mapping config = node.config();
        boolean ofDbt = new Scripts(project)
                .of(Subject.of(node))
                .filter(MacroLibrary::isBuiltIn)
                .isPresent();
        String where = "in a model that a materialization in Jinja builds";
        return ifSet(
                        config.mapping("contract"),
                        List.of("enforced"),
                        "in the contract of a model that a materialization in Jinja builds",
                        "check its columns with data tests")
                .or(() -> ifSet(config, List.of("export", "renamed_from"), where, "remove it"))
                .or(() -> node.type().equals("function")
                        ? unless(config, "type", "scalar", "create it in a hook")
                        : Optional.empty())
                .or(() -> ofDbt
                        ? ifSet(config, List.of("plugin", "glue_register"), where, "remove it")
                                .or(() -> ofModel(node, config))
                        : Optional.empty());
    }

    Optional<Problem> ofTest(Subject test) {
        Mapping config = test.config();
        boolean stores = config.text("store_failures_as")
                .map(kind -> !kind.equals("ephemeral"))
                .orElse(config.text("store_failures")
                        .map(word -> !word.equalsIgnoreCase("false"))
                        .orElse(project.flags().isOn(DbtFlags.Flag.STORE_FAILURES)));
        return (project.flags().isOn(DbtFlags.Flag.REQUIRE_SQL_HEADER_IN_TEST_CONFIGS)
                        ? ifSet(config, List.of("sql_header"), "in a test", "remove it")
                        : Optional.<Problem>empty())
                .or(() -> stores ? elsewhere(test) : Optional.empty());
    }

    private Optional<Problem> elsewhere(Subject node) {
        Mapping config = node.config();
        DbtPackage home = node.home();
        Optional<Macro> macro = config.get("target_database").isPresent()
                ? Optional.empty()
                : project.macros().replacementOf(home.name(), "generate_database_name");
        String key = config.get("target_database").isPresent() ? "target_database" : "database";
        Optional<String> database;
        try {
            database = macro.isEmpty()
                    ? config.text(key)
                    : new NameMacros(project, now)
                            .call(
                                    "generate_database_name",
                                    config.text(key),
                                    home,
                                    PyValues.of(node.describe().done()));
        } catch (WarehouseException failure) {
            return Optional.of(failure.problems().get(0));
        }
        String own = project.dialect().database();
        return database.filter(name -> !name.isBlank() && !name.equalsIgnoreCase(own))
                .map(name -> new Problem(
                        macro.map(Macro::location).orElse(config.locationOf(key)),
                        "a node is built only in the connection's database, which is " + own + " and not " + name,
                        macro.isEmpty() ? "remove " + key : "have generate_database_name give target.database"));
    }

    private Optional<Problem> ofModel(DbtNode node, Mapping config) {
        return unless(config, "on_error", "skip_children", "remove it; the readers of a failed model are skipped")
                .or(() -> pointer(node, config))
                .or(() -> DbtConfig.isIncremental(config) ? ofIncremental(config) : Optional.empty())
                .or(() -> isOn("trino")
                                && config.text("materialized").equals(Optional.of("table"))
                                && config.text("on_table_exists").equals(Optional.of("skip"))
                        ? unless(
                                config,
                                "on_table_exists",
                                "rename",
                                "remove it to rebuild the table on each run, or make the model incremental")
                        : Optional.empty());
    }

    private Optional<Problem> pointer(DbtNode node, Mapping config) {
        String key = "latest_version_pointer";
        Optional<Boolean> wanted =
                config.get(key).orElse(null) instanceof Mapping pointer ? pointer.flag("enabled") : config.flag(key);
        DbtFlags.Flag byDefault = DbtFlags.Flag.LATEST_VERSION_POINTER_ENABLED_BY_DEFAULT;
        return node.version()
                .filter(version -> version.standing().equals("latest")
                        && wanted.orElse(project.flags().isOn(byDefault)))
                .map(version -> new Problem(
                        wanted.isPresent()
                                ? config.locationOf(key)
                                : project.flags().locationOf(byDefault),
                        key + " is not supported",
                        "turn it off, and write a view that selects from the latest version"));
    }

    private Optional<Problem> ofIncremental(Mapping config) {
        String strategy = DbtConfig.strategy(config);
        List<String> keys = new ArrayList<>();
        if (isOn("duckdb") && strategy.equals("merge")) {
            keys.addAll(OF_DUCKDB_MERGES);
        }
        if (strategy.equals("microbatch")) {
            keys.addAll(List.of("incremental_predicates", "predicates"));
            keys.addAll(isOn("postgres") ? List.of("merge_update_columns", "merge_exclude_columns") : List.of());
        }
        if (isOn("trino") && config.flag("sync_nested_columns").orElse(false)) {
            keys.add("sync_nested_columns");
        }
        return ifSet(
                config,
                keys,
                "with the strategy " + strategy,
                "remove it, and have the query give just the rows to write");
    }

    private Optional<Problem> ofStorage(Mapping config) {
        if (isOn("postgres")) {
            return Optional.empty();
        }
        return ifSet(
                        config,
                        isOn("trino") ? List.of("catalog_name", "catalog", "http_headers") : List.of("catalog_name"),
                        "for one node",
                        "remove it")
                .or(() -> isOn("trino") ? unless(config, "table_format", "iceberg", "remove it") : Optional.empty());
    }

    private boolean isOn(String engine) {
        return project.dialect().engine().equals(engine);
    }

    private static Optional<Problem> unless(Mapping config, String key, String supported, String fix) {
        return config.text(key)
                .filter(word -> !word.equalsIgnoreCase(supported))
                .map(word -> new Problem(config.locationOf(key), key + "='" + word + "' is not supported", fix));
    }

    private static Optional<Problem> ifSet(Mapping config, List<String> keys, String where, String fix) {
        return keys.stream()
                .filter(key ->
                        config.get(key).map(PyValues::of).filter(Py::isTrue).isPresent())
                .findFirst()
                .map(key -> new Problem(config.locationOf(key), key + " is not supported " + where, fix));
    }
}
