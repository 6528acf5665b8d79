package dev.sqlwarehouse.dbt;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.dbt.context.NodeContext;
import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.project.DbtConfig;
import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.dbt.project.TestEntries;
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
    private static final Pattern CALL_WITHOUT_MARKS =
            Pattern.compile("(?s)\\s*(env_var|ref|var|source|doc)\\s*\\(.+\\)\\s*");
    private static final Pattern CONFIG_OR_COMMENT =
            Pattern.compile("(?s)\\{#.*?#}|\\{\\{-?\\s*config\\s*\\((?:\"[^\"]*+\"|'[^']*+'|[^\"'])*?\\)\\s*-?}}");

    private final ProjectContext project;
    private final DbtConfig configs;
    private final TestEntries tests;
    private final Refusals refusals;
    private final Globals globals;
    private final Optional<Templates> freeMarker;
    private final Set<String> macroNames;

    /** {@code freeMarker} is empty where no file needs it. */
    DbtTemplates(
            ProjectContext project, TestEntries tests, Instant now, Globals globals, Optional<Templates> freeMarker) {
        this.project = project;
        this.configs = project.configs();
        this.tests = tests;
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
        Optional<DbtNode> node = project.names().byId(scope.id());
        return new NodeContext(
                project, scope, node, origin.path(), node.map(DbtNode::config).orElse(Mapping.empty(origin)));
    }

    @Override
    public Template parse(String text, Location origin) {
        if (origin.line() == 0 && project.packages().owning(origin.path()).definesFunction(origin.path())) {
            var problem = new Problem(
                    origin, "a function is not supported", "leave it to dbt and exclude it, or create it in a hook");
            return scope -> failingInItsTurn(Sql.EMPTY, scope, Optional.of(problem));
        }
        if (origin.line() == 0 && origin.path().endsWith(".py")) {
            Template inputs = parse(
                    PYTHON_INPUT
                            .matcher(text)
                            .results()
                            .map(call -> "{% do " + call.group(1) + " %}")
                            .collect(joining()),
                    origin.atLine(1));
            var problem = new Problem(
                    origin,
                    "a Python model is not supported",
                    "write it in SQL, or leave it to dbt and read its table as a source");
            return scope -> {
                inputs.render(scope);
                return failingInItsTurn(Sql.EMPTY, scope, Optional.of(problem));
            };
        }
        if (isFreeMarker(origin.path())) {
            return freeMarker.orElseThrow().parse(text, origin);
        }
        Template template = jinja(new JinjaTemplate(text, origin), origin);
        return scope -> {
            Sql sql = template.render(scope);
            // A hook has a line, and a node's own file has none. A seed has no file to render, and so fails in its
            // hooks.
            Optional<DbtNode> node = project.names()
                    .byId(scope.id())
                    .filter(own -> origin.line() == 0 || own.draft().section() == Section.SEEDS);
            // What another materialization is given need not be a query.
            boolean foreign = node.flatMap(own -> DbtConfig.absent(own.draft().section(), own.config()))
                    .isPresent();
            return failingInItsTurn(foreign ? Sql.EMPTY : sql, scope, node.flatMap(refusals::of));
        };
    }

    /** Asking whether the warehouse is live has the template rendered again when its node runs, so the rest of the project builds. */
    private static Sql failingInItsTurn(Sql sql, Scope scope, Optional<Problem> refusal) {
        if (refusal.isPresent()
                && scope.warehouse().filter(WarehouseAccess::isLive).isPresent()) {
            throw new WarehouseException(List.of(refusal.get()));
        }
        return sql;
    }

    private Template jinja(JinjaTemplate template, Location origin) {
        return scope -> {
            Optional<DbtNode> node = project.names().byId(scope.id());
            boolean settles = origin.line() == 0
                    && scope.warehouse().filter(WarehouseAccess::isConnected).isEmpty();
            var context = new NodeContext(
                    project,
                    scope,
                    node,
                    origin.path(),
                    node.map(DbtNode::config).orElse(Mapping.empty(origin)));
            try {
                return template.render(context.run());
            } catch (WarehouseException failure) {
                // dbt never renders this branch without the warehouse, so it need not be written for that.
                if (settles
                        && scope.warehouse()
                                .filter(WarehouseAccess::lacksAnswers)
                                .isPresent()
                        && scope.isIncremental()) {
                    return Sql.EMPTY;
                }
                throw failure;
            } finally {
                scope.configure(context.ownConfig());
                if (settles) {
                    node.ifPresent(own -> own.configureOnce(context.ownConfig()));
                }
            }
        };
    }

    @Override
    public Optional<Sql> renderTest(TestCall call, Scope scope) {
        var context = new NodeContext(
                project, scope, Optional.empty(), call.location().path(), call.config());
        Optional<Sql> sql = renderTest(call, context);
        Mapping own = context.ownConfig();
        scope.configure(configs.translate(Section.DATA_TESTS, own));
        failingInItsTurn(
                Sql.EMPTY,
                scope,
                tests.at(call.location()).stream()
                        .flatMap(declared ->
                                refusals.ofTest(declared.home(), own.overriddenBy(declared.config())).stream())
                        .findFirst());
        // The rows are filtered before the macro is called, so a filter that the macro sets takes a second call.
        return own.get("where").isEmpty() || call.config().get("where").isPresent()
                ? sql
                : renderTest(
                        call,
                        new NodeContext(
                                project,
                                scope,
                                Optional.empty(),
                                call.location().path(),
                                own.overriddenBy(call.config())));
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
