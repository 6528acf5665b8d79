package dev.sqlwarehouse.dbt;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.dbt.context.NodeContext;
import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.context.Subject;
import dev.sqlwarehouse.dbt.project.DbtConfig;
import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.Token;
import dev.sqlwarehouse.template.Globals;
import dev.sqlwarehouse.template.Scope;
import dev.sqlwarehouse.template.Templates;
import dev.sqlwarehouse.template.WarehouseAccess;
import dev.sqlwarehouse.template.jinja.JinjaTemplate;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.Unsupported;
import freemarker.template.Template;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Renders the templates of a dbt project, which are Jinja, or FreeMarker in files that end in {@code .ftl}. */
final class DbtTemplates implements Templates {
    private static final Pattern PYTHON_INPUT = Pattern.compile("\\bdbt\\.((?:ref|source)\\(\\s*['\"][^()]*\\))");
    private static final Pattern PYTHON_DISABLED =
            Pattern.compile("\\bdbt\\.config\\([^()]*\\benabled\\s*=\\s*False\\b");
    private static final Pattern CALL_WITHOUT_MARKS =
            Pattern.compile("(?s)\\s*(env_var|ref|var|source|doc)\\s*\\(.+\\)\\s*");
    private static final Pattern CONFIG_OR_COMMENT =
            Pattern.compile("(?s)\\{#.*?#}|\\{\\{-?\\s*config\\s*\\((?:\"[^\"]*+\"|'[^']*+'|[^\"'])*?\\)\\s*-?}}");

    private final ProjectContext project;
    private final DbtConfig configs;

    private final Refusals refusals;
    private final Globals globals;
    private final Optional<Templates> freeMarker;
    private final Set<String> macroNames;

    /** {@code freeMarker} is empty where no file needs it. */
    DbtTemplates(ProjectContext project, Instant now, Globals globals, Optional<Templates> freeMarker) {
        this.project = project;
        this.configs = project.configs();

        this.refusals = new Refusals(project, now);
        this.globals = globals;
        this.freeMarker = freeMarker;
        this.macroNames = project.macros().names();
        freeMarker.ifPresent(others -> macroNames.addAll(others.macroNames()));
    }

    static boolean isFreeMarker(String path) {
        return path.toLowerCase(Locale.ROOT).endsWith(".ftl");
    }

    private NodeContext contextOf(Scope scope, Location origin) {
        return new NodeContext(
                project,
                scope,
                project.names()
                        .byId(scope.id())
                        .map(Subject::of)
                        .orElseGet(() -> Subject.outsideNodes(project.packages().owning(origin.path()))));
    }

    /** A hook's origin has a line, and that of a node's own file has none. */
    @Override
    public Template parse(String text, Location origin) {
        if (isFreeMarker(origin.path())) {
            return freeMarker.orElseThrow().parse(text, origin);
        }
        var template = new JinjaTemplate(
                origin.line() == 0 && origin.path().matches(".*\\.(py|js)") ? standInFor(text) : text, origin);
        return scope -> {
            Sql sql = render(template, origin, scope);
            return origin.line() == 0
                    ? sql
                    : DbtConfig.hookInJson(Value.Scalar.ofText(origin, sql.text()))
                            .map(hook -> Sql.of(hook.asMapping("a hook").requiredText("sql"), origin))
                            .orElse(sql);
        };
    }

    /** A node in another language is refused in its turn. Until then it needs only its place in the graph. */
    private static String standInFor(String code) {
        return (PYTHON_DISABLED.matcher(code).find() ? "{{ config(enabled=false) }}" : "")
                + PYTHON_INPUT
                        .matcher(code)
                        .results()
                        .map(call -> "{% do " + call.group(1) + " %}")
                        .collect(joining());
    }

    private Sql render(JinjaTemplate template, Location origin, Scope scope) {
        Optional<WarehouseAccess> early = scope.warehouse().filter(warehouse -> !warehouse.isConnected());
        boolean settles = origin.line() == 0
                && scope.warehouse().filter(WarehouseAccess::isConnected).isEmpty();
        NodeContext context = contextOf(scope, origin);
        try {
            return template.render(context.run());
        } catch (WarehouseException failure) {
            // dbt never renders this branch without the warehouse, so it need not be written for that.
            if (settles && early.filter(WarehouseAccess::lacksAnswers).isPresent() && scope.isIncremental()) {
                return Sql.EMPTY;
            }
            if (early.isEmpty() || !(failure instanceof Unsupported.Refusal || context.hasReadConfig())) {
                throw failure;
            }
            // Asking whether it is live has the template rendered again in its turn, so the rest of the project builds.
            early.get().isLive();
            if (failure instanceof Unsupported.Refusal) {
                return Sql.EMPTY;
            }
            context = contextOf(scope, origin).hidingConfig();
            return template.render(context.run());
        } finally {
            Mapping own = context.ownConfig();
            scope.configure(own);
            if (settles) {
                project.names().byId(scope.id()).ifPresent(node -> settle(node, own, early));
            }
        }
    }

    /** Only the warehouse can tell a model that a script builds whether it is incremental. */
    private void settle(DbtNode node, Mapping own, Optional<WarehouseAccess> warehouse) {
        node.configureOnce(own);
        if (DbtConfig.isIncremental(node.config())
                && new Scripts(project).of(Subject.of(node)).isPresent()) {
            warehouse.ifPresent(WarehouseAccess::isLive);
        }
    }

    @Override
    public Optional<Sql> renderTest(TestCall call, Scope scope) {
        Optional<Subject> declared =
                call.name().flatMap(project.tests()::named).map(test -> Subject.of(test, project.packages()));
        if (declared.isEmpty()) {
            return Optional.empty();
        }
        Subject test = declared.get().with(declared.get().config().overriddenBy(call.config()));
        var context = new NodeContext(project, scope, test);
        Optional<Sql> sql = renderTest(call, context);
        Mapping own = context.ownConfig();
        scope.configure(configs.checked(Section.DATA_TESTS, own));
        Subject configured = test.with(own.overriddenBy(test.config()));
        Optional<Problem> refusal = ConfigLayers.isEnabled(own) ? refusals.ofTest(configured) : Optional.empty();
        if (refusal.isPresent()) {
            throw new WarehouseException(List.of(refusal.get()));
        }
        // The rows are filtered before the macro is called, so a filter that the macro sets takes a second call.
        return own.get("where").isEmpty() || call.config().get("where").isPresent()
                ? sql
                : renderTest(call, new NodeContext(project, scope, configured));
    }

    private static Optional<Sql> renderTest(TestCall call, NodeContext context) {
        int dot = call.test().indexOf('.') + 1;
        return context.macro(
                        call.test().substring(0, dot) + "test_" + call.test().substring(dot))
                .map(macro -> context.run().blaming(call.location(), () -> {
                    Map<String, Py> arguments = new LinkedHashMap<>();
                    arguments.put(
                            "model",
                            context.visibleMacro("get_where_subquery")
                                    .orElseThrow()
                                    .call(Args.of(context.relationOf(call.table()))));
                    call.arguments()
                            .entries()
                            .forEach((name, entry) -> arguments.put(
                                    name,
                                    name.equals("column_name")
                                            ? PyValues.of(entry.value())
                                            : PyValues.of(entry.value(), text -> argument(text, context))));
                    return Sql.of(macro.call(new Args("", List.of(), arguments)).str(), call.location());
                }));
    }

    private static Py argument(Value.Scalar text, NodeContext context) {
        String written = CALL_WITHOUT_MARKS.matcher(text.text()).matches() ? "{{ " + text.text() + " }}" : text.text();
        return JinjaTemplate.hasMarks(written)
                ? new JinjaTemplate(written, text.location()).evaluate(context.run())
                : Py.of(written);
    }

    @Override
    public boolean rendersHooksOf(Location location) {
        return !isFreeMarker(location.path());
    }

    @Override
    public boolean overridesAnyMacro() {
        return true;
    }

    @Override
    public Set<String> macroNames() {
        return macroNames;
    }

    @Override
    public boolean macroTakes(String macro, String parameter) {
        return freeMarker.filter(others -> others.macroTakes(macro, parameter)).isPresent();
    }

    @Override
    public String sourceOf(String text) {
        return globals.withValuesNamedIn(project.macros().withMacrosOf(text))
                + freeMarker
                        .filter(others -> text.contains("${") || text.contains("<#") || text.contains("<@"))
                        .map(others -> others.sourceOf(text))
                        .orElse("");
    }

    @Override
    public String reachedByComputedNames(String source) {
        String macros = project.macros().reachedByComputedName(source);
        return (macros.isEmpty() ? "" : globals.withValuesNamedIn(macros))
                + globals.varsByComputedName(source)
                + freeMarker
                        .map(others -> others.reachedByComputedNames(source))
                        .orElse("");
    }

    @Override
    public String withoutConfig(String text) {
        String jinja = CONFIG_OR_COMMENT.matcher(text).replaceAll("").strip();
        return freeMarker.map(others -> others.withoutConfig(jinja)).orElse(jinja);
    }

    /** As with {@code run-operation}, a Jinja macro runs its statements itself, and what it prints is not run. */
    @Override
    public Sql renderMacro(String name, Mapping arguments, Scope scope) {
        if (freeMarker.filter(others -> others.macroNames().contains(name)).isPresent()) {
            return freeMarker.get().renderMacro(name, arguments, scope);
        }
        NodeContext context = contextOf(scope, Location.NONE);
        Map<String, Py> named = new LinkedHashMap<>();
        DbtYaml.withLists(arguments).entries().forEach((key, entry) -> named.put(key, PyValues.of(entry.value())));
        context.run()
                .blaming(Location.NONE, () -> context.macro(name).orElseThrow().call(new Args(name, List.of(), named)));
        return Sql.EMPTY;
    }

    @Override
    public Value interpolate(Value.Scalar yaml, Scope scope) {
        return JinjaTemplate.hasMarks(yaml.text())
                ? DbtYaml.evaluate(yaml, contextOf(scope, yaml.location()).run())
                : yaml;
    }

    @Override
    public Value evaluate(Value.Scalar expression, Scope scope) {
        return interpolate(
                JinjaTemplate.hasMarks(expression.text())
                        ? expression
                        : Value.Scalar.ofText(expression.location(), "{{ " + expression.text() + " }}"),
                scope);
    }

    @Override
    public void refuseUnrendered(Sql sql, List<Token> tokens, TextFile file) {
        if (isFreeMarker(file.path())) {
            freeMarker.orElseThrow().refuseUnrendered(sql, tokens, file);
        }
    }

    @Override
    public void refuseUnrendered(Value.Scalar value) {
        if (isFreeMarker(value.location().path())) {
            freeMarker.orElseThrow().refuseUnrendered(value);
        }
    }
}
