package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.template.Scope;
import dev.sqlwarehouse.template.WarehouseAccess;
import dev.sqlwarehouse.template.jinja.JinjaTemplate;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.Run;
import dev.sqlwarehouse.template.jinja.modules.PyDate;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.Undefined;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Provides the names of one rendering of a model, a test, a hook or a called macro. */
public final class NodeContext implements Run.Context {
    private final ProjectContext project;
    private final Scope scope;
    private final DbtPackage home;
    private final Optional<DbtNode> node;
    private final Run run = new Run(this);
    private final Map<String, Py> members = new HashMap<>();
    private final NodeReferences references;
    private final ConfigFunction config;
    private final Statements statements = new Statements(this);

    /** Outside any node, {@code path} decides which package's vars and macros it sees. */
    public NodeContext(ProjectContext project, Scope scope, Optional<DbtNode> node, String path, Mapping config) {
        this.project = project;
        this.scope = scope;
        this.node = node;
        this.home = node.map(DbtNode::home).orElseGet(() -> project.packages().owning(path));
        this.config = new ConfigFunction(config, run);
        this.references = new NodeReferences(project, scope, home, this.config);
    }

    public Run run() {
        return run;
    }

    /** Returns what the template has set. */
    public Mapping ownConfig() {
        return config.own();
    }

    public Py relationOf(Referent referent) {
        return references.of(referent);
    }

    /** Returns a macro by its name, which may start with its package's. */
    public Optional<Py> macro(String name) {
        return project.macros()
                .anywhere(home.name(), name)
                .map(found -> bound(found, name.substring(name.indexOf('.') + 1)));
    }

    /** Returns a macro by its name, unless only another package has it. */
    public Optional<Py> visibleMacro(String name) {
        return project.macros().visibleTo(home.name(), name).map(found -> bound(found, name));
    }

    ProjectContext project() {
        return project;
    }

    Scope scope() {
        return scope;
    }

    NodeReferences references() {
        return references;
    }

    /** A generic test has no node of its own here, and the scope of the node under test. */
    boolean isTest() {
        return node.map(own -> own.draft().section() == Section.DATA_TESTS)
                .orElse(!scope.id().isEmpty());
    }

    ConfigFunction config() {
        return config;
    }

    /** Returns dbt's {@code execute}. Whatever asks is rendered again just before it runs. */
    boolean isLive() {
        return scope.warehouse().filter(WarehouseAccess::isLive).isPresent();
    }

    WarehouseAccess warehouse() {
        return scope.warehouse().orElseThrow(() -> Py.error("the warehouse cannot be read here"));
    }

    @Override
    public Duration waited() {
        return scope.warehouse().map(WarehouseAccess::waited).orElse(Duration.ZERO);
    }

    @Override
    public Py use(Undefined missing) {
        return putOff(missing.misuse(""), missing);
    }

    /** As in dbt, a mistake of this kind fails its node when that runs, and not the whole project before. */
    private Py putOff(WarehouseException mistake, Py meanwhile) {
        boolean expected =
                scope.warehouse().filter(WarehouseAccess::lacksAnswers).isPresent();
        if (scope.warehouse().isEmpty() || isLive()) {
            throw mistake;
        }
        if (!expected && config.isEnabled()) {
            Problem problem = mistake.problems().get(0);
            project.base().notes().warn(run.place(), problem.cause(), problem.fix());
        }
        return meanwhile;
    }

    @Override
    public Optional<Py> lookUp(String name, String file) {
        return visibleMacro(name)
                .or(() -> Optional.ofNullable(member(name)))
                .or(() -> project.macros().hasPackage(name) ? Optional.of(namespace(name)) : Optional.empty())
                .or(() -> project.macros()
                        .in(project.packages().owning(file).name(), name)
                        .map(found -> bound(found, name)));
    }

    private Py namespace(String name) {
        return PyObject.of(
                "package " + name,
                member -> project.macros()
                        .in(name, member)
                        .map(found -> bound(found, member))
                        .orElseGet(() -> name.equals(MacroLibrary.BUILT_IN) ? member(member) : null));
    }

    /** A unit test may have fixed what the macro gives. */
    private Py bound(MacroLibrary.Found found, String name) {
        return scope.warehouse()
                .flatMap(warehouse ->
                        warehouse.overrideOf(found.home() + "." + name).or(() -> warehouse.overrideOf(name)))
                .map(fixed -> Py.function(name, args -> PyValues.of(fixed)))
                .orElseGet(() -> found.macro().boundTo(run));
    }

    Py dispatch(Args args) {
        String name = args.text(0, "macro_name");
        Optional<String> namespace = args.given(1, "macro_namespace").map(Py::str);
        MacroLibrary macros = project.macros();
        Optional<MacroLibrary.Found> found = namespace.isPresent()
                ? macros.dispatch(name, namespace.get())
                : macros.firstVersion(
                        List.of(home.name(), project.packages().root().name(), MacroLibrary.BUILT_IN), name);
        return found.orElseThrow(() -> new WarehouseException(
                        "dispatch finds no version of the macro '" + name + "'"
                                + namespace.map(own -> " of " + own).orElse(""),
                        "define default__" + name + " or " + project.dialect().engine() + "__" + name))
                .macro()
                .boundTo(run);
    }

    // Kept, since a template may change a dict and look at it again.
    private @Nullable Py member(String name) {
        Py known = members.get(name);
        Py value = known != null ? known : make(name);
        if (value != null) {
            members.put(name, value);
        }
        return value;
    }

    private @Nullable Py make(String name) {
        return switch (name) {
            case "ref" -> Py.function(name, references::ref);
            case "source" -> Py.function(name, references::source);
            case "stream" -> Py.function(name, args -> references.of(scope.stream(args.text(0, "name"))));
            case "this" -> references.self().orElse(Py.none());
            case "config" -> config;
            case "var" ->
                new VarFunction(
                        wanted -> project.packages().var(wanted, home),
                        () -> run,
                        missing -> putOff(missing, Py.none()));
            case "is_incremental" -> Py.function(name, args -> Py.of(scope.isIncremental()));
            case "execute" -> Py.of(isLive());
            case "target" -> PyValues.of(project.target());
            case "project_name" -> Py.of(project.packages().root().name());
            case "run_started_at" -> PyDate.of(scope.runStartedAt(), ZoneOffset.UTC);
            case "invocation_id" -> Py.of(scope.runStartedAt().equals(Instant.EPOCH) ? "" : project.invocationId());
            case "doc" -> project.docs().functionOf(home);
            case "adapter" -> new Adapter(this);
            case "api" ->
                PyObject.of(
                        "api",
                        type -> type.equals("Relation")
                                ? DbtRelation.factory(project)
                                : type.equals("Column") ? DbtColumn.factory(project.dialect()) : null);
            case "statement", "run_query", "load_result", "store_result" -> Py.function(name, statements::call);
            case "render" ->
                Py.function(
                        name,
                        args -> Py.of(new JinjaTemplate(args.text(0, "string"), run.place())
                                .evaluate(run)
                                .str()));
            case "builtins" -> PyObject.of(name, this::member);
            case "context" -> context();
            case "model", "database", "schema", "graph", "results", "schemas", "database_schemas" ->
                new GraphValues(this, node, home).named(name);
            default ->
                project.base()
                        .lookUp(
                                name,
                                scope::runStartedAt,
                                run::place,
                                scope.warehouse()
                                        .filter(WarehouseAccess::isConnected)
                                        .isEmpty());
        };
    }

    private Py context() {
        return PyObject.of(
                "context",
                name -> name.equals("get")
                        ? Py.function(
                                name,
                                args -> lookUp(args.text(0, "key"), "")
                                        .or(() -> args.get(1, "default"))
                                        .orElse(Py.none()))
                        : lookUp(name, "").orElse(null));
    }
}
