package dev.sqlwarehouse.dbt;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.render.Conventions;
import dev.sqlwarehouse.dbt.context.MacroLibrary;
import dev.sqlwarehouse.dbt.context.NodeContext;
import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.context.Subject;
import dev.sqlwarehouse.dbt.project.DbtConfig;
import dev.sqlwarehouse.dbt.project.DbtFlags;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.jinja.Macro;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides which nodes a materialization in Jinja builds in place of the plugin, and runs it as dbt would. */
record Scripts(ProjectContext project) {
    private static final Set<String> OF_DBT =
            Set.of("view", "table", "incremental", "materialized_view", "function", "test", "seed", "snapshot");
    private static final Set<String> OF_THE_PLUGIN = Set.of("view", "table", "incremental", "test");

    /** The built-in materializations call these, so a project's own versions of them have their effect. */
    private static final Pattern CALLED = Pattern.compile(
            "(\\w+__)?(statement|run_hooks|apply_grants|get_(grant|revoke)_sql|should_(revoke|full_refresh|store_failures)"
                    + "|(get_)?create_(table|view)_as(_sql)?|create_indexes|get_create_index_sql|alter_column_type|alter_relation_add_remove_columns|(process|check_for)_schema_changes"
                    + "|sync_column_schemas|diff_columns|diff_column_data_types|incremental_validate_on_schema_change|get_incremental_(default|append|delete_insert|merge)_sql"
                    + "|get_(insert_into|delete_insert_merge|merge|test)_sql|get_merge_update_columns)");

    /** Returns the materialization that dbt would run, which may be a built-in one. */
    Optional<Macro> materialization(String name) {
        return project.macros()
                .materialization(
                        name,
                        !OF_DBT.contains(name)
                                || !project.flags()
                                        .isOn(
                                                DbtFlags.Flag
                                                        .REQUIRE_EXPLICIT_PACKAGE_OVERRIDES_FOR_BUILTIN_MATERIALIZATIONS,
                                                true));
    }

    static Materialization.Scripted materializationOf(Subject model) {
        String name = materialized(model);
        return new Materialization.Scripted(
                name,
                switch (name) {
                    case "view", "external" -> NodeKind.VIEW;
                    case "table" -> NodeKind.TABLE;
                    case "incremental" -> NodeKind.INCREMENTAL;
                    case "materialized_view" -> NodeKind.MATERIALIZED_VIEW;
                    case "function", "table_function" -> NodeKind.UNLISTED;
                    default -> NodeKind.SCRIPTED;
                },
                name.equals("external"));
    }

    private static String materialized(Subject node) {
        return node.type().equals("test")
                ? "test"
                : node.config().text("materialized").orElse("view");
    }

    /** The result is empty where the plugin builds the node itself, or refuses it. */
    Optional<Macro> of(Subject node) {
        String name = materialized(node);
        if (node.type().equals("seed") || node.type().equals("snapshot") || name.equals("ephemeral")) {
            return Optional.empty();
        }
        return materialization(name)
                .filter(macro ->
                        !MacroLibrary.isBuiltIn(macro) || !OF_THE_PLUGIN.contains(name) || needsBuiltInScript(node));
    }

    private boolean needsBuiltInScript(Subject node) {
        Mapping config = node.config();
        boolean test = node.type().equals("test");
        List<Macro> replaced =
                new ReplacedMacros(project).of(node.home(), test ? Section.DATA_TESTS : Section.MODELS, config);
        boolean incremental = DbtConfig.isIncremental(config);
        String strategy = DbtConfig.strategy(config);
        boolean ownStrategy = DbtConfig.absent(Section.MODELS, config).isPresent()
                && project.macros()
                        .replacementOf(node.home().name(), "get_incremental_" + strategy + "_sql")
                        .isPresent();
        boolean computedKey = DbtConfig.hasComputedKey(config)
                && List.of("default", "delete+insert").contains(strategy);
        // The built-in scripts count on transactions, and know nothing of batches.
        return (test || !project.dialect().engine().equals("trino"))
                && !(incremental && strategy.equals("microbatch"))
                && replaced.stream()
                        .allMatch(macro -> CALLED.matcher(macro.name()).matches())
                && (!replaced.isEmpty() || (incremental && (ownStrategy || computedKey)));
    }

    /** Returns the project's own text that decides what the script does. */
    String sourceOf(Subject node, Macro materialization) {
        return project.macros()
                .withMacrosOf(
                        MacroLibrary.isBuiltIn(materialization)
                                ? new ReplacedMacros(project)
                                        .of(node.home(), Section.MODELS, node.config()).stream()
                                                .map(Macro::source)
                                                .collect(joining(
                                                        "\n",
                                                        "",
                                                        "\nget_incremental_" + DbtConfig.strategy(node.config())
                                                                + "_sql"))
                                : materialization.source());
    }

    Optional<Conventions.Script> of(Node node, boolean inSandbox) {
        if (node instanceof DataTest test && test.comparesRowCounts()) {
            return Optional.empty();
        }
        // A generic test's macro may have set some of its config.
        Optional<Subject> subject = Subject.of(node, project)
                .map(own -> node instanceof DataTest
                        ? own.with(
                                own.config().overriddenBy(node.info().config().written()))
                        : own)
                .map(own -> inSandbox ? own.with(withHooksForSandboxes(own.config())) : own);
        return subject.flatMap(this::of).map(macro -> (rendered, scope) -> {
            Py main = new NodeContext(project, scope, subject.get())
                    .materialize(macro, rendered.queries().get(0).text());
            return rendered instanceof DataTest
                    ? verdictOf(main.dot("table").iterate(), macro)
                    : new SecondRenderings.Ending(rowsOf(main.dot("response")), false, false);
        });
    }

    private static Mapping withHooksForSandboxes(Mapping config) {
        var kept = new Entry(config);
        for (String key : List.of("pre_hook", "post_hook")) {
            kept.put(
                    key,
                    Entry.listOf(config.list(key).stream()
                            .filter(hook -> !(hook instanceof Mapping whole)
                                    || whole.flag("in_sandbox").orElse(true))
                            .toList()));
        }
        return kept.done();
    }

    private static OptionalLong rowsOf(Py response) {
        return response.item(Py.of("rows_affected"))
                .filter(rows -> rows.str().matches("\\d+"))
                .map(rows -> OptionalLong.of(Long.parseLong(rows.str())))
                .orElse(OptionalLong.empty());
    }

    private static SecondRenderings.Ending verdictOf(List<Py> rows, Macro materialization) {
        if (rows.size() != 1
                || rows.get(0).iterate().size() != 3
                || !rows.get(0).dot("failures").str().matches("-?[\\d.]+")) {
            throw new WarehouseException(
                    materialization.location(),
                    "a test's main statement must give one row of failures, should_warn and should_error",
                    "see that fail_calc gives a number");
        }
        Py row = rows.get(0);
        return new SecondRenderings.Ending(
                OptionalLong.of(new BigDecimal(row.dot("failures").str()).longValue()),
                row.dot("should_warn").isTrue(),
                row.dot("should_error").isTrue());
    }
}
