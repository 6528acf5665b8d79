package dev.sqlwarehouse.dbt.context;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.dbt.project.DbtConfig;
import dev.sqlwarehouse.dbt.project.DbtEntries;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.template.Scope;
import dev.sqlwarehouse.template.WarehouseAccess;
import dev.sqlwarehouse.template.jinja.JinjaTemplate;
import dev.sqlwarehouse.template.jinja.Macro;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.Run;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.Undefined;
import dev.sqlwarehouse.template.jinja.python.Unsupported;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Provides the names of one rendering of a model, a test, a hook, a materialization or a called macro. */
public final class NodeContext implements Run.Context {
    private final ProjectContext project;
    private final Scope scope;
    private final Subject subject;
    private final DbtPackage home;
    private final Run run = new Run(this);
    private final Map<String, Py> members = new HashMap<>();
    private final PyDict assigned = new PyDict();
    private final NodeReferences references;
    private final ConfigFunction config;
    private final Statements statements = new Statements(this);
    private Optional<String> compiledCode = Optional.empty();

    public NodeContext(ProjectContext project, Scope scope, Subject subject) {
        this.project = project;
        this.scope = scope;
        this.subject = subject;
        this.home = subject.home();
        this.config = new ConfigFunction(subject, run);
        this.references = new NodeReferences(this, home);
    }

    public Run run() {
        return run;
    }

    /** Returns what the template has set. */
    public Mapping ownConfig() {
        return config.own();
    }

    public boolean hasReadConfig() {
        return config.wasRead();
    }

    /** Has {@code config.get} give an empty text, as it does while dbt parses a project. */
    public NodeContext hidingConfig() {
        config.hide();
        return this;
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

    /** Runs a materialization on the node's SQL, and returns the result that it has stored as {@code main}. */
    public Py materialize(Macro materialization, String sql) {
        compiledCode = Optional.of(sql);
        return run.blaming(Location.of(describe().done().requiredText("original_file_path")), () -> {
            subject.config()
                    .text("sql_header")
                    .filter(header -> !isTest())
                    .ifPresent(header -> statements.execute(render(header).str(), false));
            materialization.boundTo(run).call(Args.of());
            return statements
                    .named("main")
                    .orElseThrow(() -> new WarehouseException(
                            materialization.location(),
                            "the materialization ran no statement named 'main'",
                            "put its chief statement in {% call statement('main') %}"));
        });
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

    ConfigFunction config() {
        return config;
    }

    Statements statements() {
        return statements;
    }

    String id() {
        return subject.id();
    }

    Entry describe() {
        return subject.with(config.all()).describe();
    }

    Optional<String> compiledCode() {
        return compiledCode;
    }

    boolean isScript() {
        return compiledCode.isPresent();
    }

    boolean isTest() {
        return subject.type().equals("test");
    }

    boolean isConnected() {
        return scope.warehouse().filter(WarehouseAccess::isConnected).isPresent();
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
        return assigned.item(Py.of(name))
                .or(() -> visibleMacro(name))
                .or(() -> Optional.ofNullable(member(name)))
                .or(() -> project.macros().hasPackage(name) ? Optional.of(namespace(name)) : Optional.empty())
                .or(() -> project.macros()
                        .in(project.packages().owning(file).name(), name)
                        .map(found -> bound(found, name)))
                .or(() -> Unsupported.memberOf("context", name))
                .or(() -> Unsupported.memberOf("package dbt", name));
    }

    private Py namespace(String name) {
        return new Names(
                "package " + name,
                member -> project.macros()
                        .in(name, member)
                        .map(found -> bound(found, member))
                        .or(() -> name.equals(MacroLibrary.BUILT_IN)
                                ? Optional.ofNullable(member(member))
                                : Optional.empty()),
                new PyDict());
    }

    /** Represents names that templates use as a dict. {@code assigned} takes what they put in it. */
    private record Names(String type, Function<String, Optional<Py>> finder, PyDict assigned) implements PyObject {
        @Override
        public boolean holdsNames() {
            return true;
        }

        @Override
        public boolean isMapping() {
            return true;
        }

        @Override
        public Optional<Py> item(Py key) {
            return assigned.item(key).or(() -> finder.apply(key.str()));
        }

        @Override
        public Optional<Py> attribute(String name) {
            return switch (name) {
                case "get" ->
                    Optional.of(Py.function(
                            name,
                            args -> item(args.required(0, "key"))
                                    .or(() -> args.get(1, "default"))
                                    .orElse(Py.none())));
                case "setdefault" ->
                    Optional.of(Py.function(
                            name,
                            args -> item(args.required(0, "key"))
                                    .orElseGet(() -> assigned.dot(name).call(args))));
                case "update", "pop" -> assigned.attribute(name);
                case "keys", "values", "items", "copy" -> Optional.of(new Unsupported(type + "." + name));
                default -> Optional.empty();
            };
        }
    }

    /** A unit test may have fixed what the macro gives. */
    private Py bound(MacroLibrary.Found found, String name) {
        if (run.isOutsideMacros() && !isConnected() && scope.warehouse().isPresent()) {
            project.graph()
                    .noteCall(
                            subject.id(),
                            "macro." + (found.macro().name().equals(name) ? found.home() : MacroLibrary.BUILT_IN) + "."
                                    + name);
        }
        return scope.warehouse()
                .flatMap(warehouse ->
                        warehouse.overrideOf(found.home() + "." + name).or(() -> warehouse.overrideOf(name)))
                .map(fixed -> Py.function(name, args -> PyValues.of(fixed)))
                .orElseGet(() -> found.macro().boundTo(run));
    }

    Optional<Py> builtIn(String name) {
        return project.macros()
                .in(MacroLibrary.BUILT_IN, name)
                .map(found -> found.macro().boundTo(run));
    }

    Py dispatch(Args args) {
        String name = args.text(0, "macro_name");
        Optional<String> namespace = args.given(1, "macro_namespace").map(Py::str);
        MacroLibrary macros = project.macros();
        Optional<MacroLibrary.Found> found = namespace.isPresent()
                ? macros.dispatch(name, namespace.get())
                : macros.firstVersion(
                        List.of(home.name(), project.packages().root().name(), MacroLibrary.BUILT_IN), name);
        return found.map(version -> version.macro().boundTo(run))
                .or(() -> namespace.orElse(MacroLibrary.BUILT_IN).equals(MacroLibrary.BUILT_IN)
                        ? Unsupported.memberOf("package dbt", name)
                        : Optional.empty())
                .orElseThrow(() -> new WarehouseException(
                        "dispatch finds no version of the macro '" + name + "'"
                                + namespace.map(own -> " of " + own).orElse(""),
                        "define default__" + name + " or " + project.dialect().engine() + "__" + name));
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
            case "ref", "function" ->
                new Resolver(
                        name,
                        references::ref,
                        new RuntimeConfig(this, project.packages().root()));
            case "source" ->
                new Resolver(
                        name,
                        references::source,
                        new RuntimeConfig(this, project.packages().root()));
            case "stream" -> Py.function(name, args -> references.of(scope.stream(args.text(0, "name"))));
            case "this" -> references.self().orElse(Py.none());
            case "config" -> config;
            case "var" ->
                new VarFunction(
                        wanted -> project.packages().var(wanted, home),
                        () -> run,
                        missing -> putOff(missing, Py.none()));
            case "is_incremental" -> Py.function(name, args -> Py.of(isIncremental()));
            case "execute" -> Py.of(isLive());
            case "target" -> PyValues.of(project.target());
            case "project_name" -> Py.of(project.packages().root().name());
            case "doc" -> project.docs().functionOf(home);
            case "adapter" -> new Adapter(this);
            case "api" ->
                PyObject.of(
                        "api",
                        type -> type.equals("Relation")
                                ? DbtRelation.factory(project)
                                : type.equals("Column") ? DbtColumn.factory(project.dialect()) : null);
            case "column" -> DbtColumn.factory(project.dialect());
            case "statement", "run_query", "load_result", "store_result", "store_raw_result" ->
                Py.function(name, statements::call);
            case "render" -> Py.function(name, args -> render(args.text(0, "string")));
            case "write" -> Py.function(name, args -> Py.of(""));
            case "sql", "compiled_code" ->
                compiledCode
                        .map(Py::of)
                        .orElseGet(() -> isLive()
                                ? requireNonNull(member("model"))
                                        .item(Py.of("compiled_code"))
                                        .orElse(new Unsupported(name))
                                : Py.none());
            case "pre_hooks", "post_hooks" ->
                PyValues.of(DbtEntries.hooksOf(config.all(), name.replace("hooks", "hook")));
            case "env" -> new PyDict();
            case "defer_relation" -> Py.none();
            case "sql_now" -> Py.of("now()");
            case "builtins" -> new Names(name, member -> Optional.ofNullable(member(member)), new PyDict());
            case "context" -> new Names(name, member -> lookUp(member, ""), assigned);
            case "model",
                    "database",
                    "schema",
                    "graph",
                    "selected_resources",
                    "results",
                    "schemas",
                    "database_schemas" -> new GraphValues(this).named(name);
            default -> project.base().lookUp(name, scope::runStartedAt, run::place, !isConnected());
        };
    }

    private record Resolver(String type, Function<Args, Py> body, Py config) implements PyObject {
        @Override
        public Py call(Args args) {
            return body.apply(args.to(type));
        }

        @Override
        public Optional<Py> attribute(String name) {
            return name.equals("config") ? Optional.of(config) : Optional.empty();
        }
    }

    private Py render(String text) {
        return Py.of(new JinjaTemplate(text, run.place()).evaluate(run).str());
    }

    /** Nothing is planned for a model that a script builds, so the warehouse is asked as dbt asks it. */
    private boolean isIncremental() {
        boolean scripted = scope.warehouse().flatMap(WarehouseAccess::writer).isPresent()
                && project.graph()
                        .node(id())
                        .filter(node -> node.kind() == NodeKind.SCRIPTED)
                        .isPresent();
        return scripted
                ? DbtConfig.isIncremental(config.all())
                        && builtIn("_continues_table")
                                .orElseThrow()
                                .call(Args.of())
                                .isTrue()
                : scope.isIncremental();
    }
}
