package dev.sqlwarehouse.app;

import dev.sqlwarehouse.compile.CompileSettings;
import dev.sqlwarehouse.compile.Manifest;
import dev.sqlwarehouse.compile.ProjectCompiler;
import dev.sqlwarehouse.compile.Selection;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.engine.Engine;
import dev.sqlwarehouse.engine.RunLock;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Target;
import dev.sqlwarehouse.graph.SelectorMethod;
import dev.sqlwarehouse.lineage.ColumnSelector;
import dev.sqlwarehouse.materialize.RunOptions;
import dev.sqlwarehouse.project.ModelPackage;
import dev.sqlwarehouse.report.Artifacts;
import dev.sqlwarehouse.report.OutputFolder;
import dev.sqlwarehouse.report.PriorManifest;
import dev.sqlwarehouse.run.RunRequest;
import dev.sqlwarehouse.run.Survey;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Position;
import java.nio.file.Files;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A goal's project, database and output folder, resolved from its settings. */
final class Workspace {
    private final Invocation invocation;
    private final Secrets secrets;
    private final Log log;
    private final Engine engine;
    private final Target target;
    private final RunOptions options;
    private final CompileSettings compileSettings;

    Workspace(Invocation invocation, Secrets secrets) {
        this.invocation = invocation;
        this.secrets = secrets;
        this.log = secrets.masking(invocation.log());
        Settings settings = invocation.settings();
        String url = settings.text(Setting.URL);
        String password = credential(Setting.PASSWORD, Invocation.Login::password);
        secrets.add(password);
        secrets.addCredentialsOf(url);
        secrets.add(settings.text(Setting.ALERT_URL));
        secrets.addFrom(invocation.environment());
        engine = Engine.of(url);
        target = new Target(
                engine.resolve(url, invocation.baseDirectory()),
                credential(Setting.USER, Invocation.Login::user),
                password,
                settings.duration(Setting.LOCK_TIMEOUT),
                settings.duration(Setting.QUERY_TIMEOUT),
                false,
                log);
        options = settings.runOptions(invocation.clock().instant().truncatedTo(ChronoUnit.MILLIS));
        compileSettings = new CompileSettings(
                invocation.project().replaceAll("\\W", "_"),
                invocation.baseDirectory().resolve(settings.text(Setting.DIRECTORY)),
                engine.dialect(target),
                settings.text(Setting.SCHEMA),
                settings.vars(),
                invocation.environment(),
                options.asOf(),
                Map.of());
    }

    private String credential(Setting setting, Function<Invocation.Login, String> part) {
        return invocation
                .server()
                .map(part)
                .filter(value -> !value.isEmpty() && !settings().isOnCommandLine(setting))
                .orElse(settings().text(setting));
    }

    ProjectCompiler compiler() {
        if (!Files.isDirectory(compileSettings.directory())) {
            throw new WarehouseException(
                    "there is no folder " + compileSettings.directory(),
                    "run Maven in the project's folder, put a SELECT in src/main/warehouse/models/, or set warehouse.directory");
        }
        return new ProjectCompiler(compileSettings, packages(), log);
    }

    // Maven gives a goal's thread the plugin's class path, with the dependencies that the user's pom adds.
    private List<ModelPackage> packages() {
        return ModelPackage.unpackAll(
                Thread.currentThread().getContextClassLoader(),
                output().directory().resolve("packages"));
    }

    Manifest compile() {
        try (ProjectCompiler compiler = compiler()) {
            return compiler.compile();
        }
    }

    /** Compiles while the engine's driver loads on another core. */
    Manifest compileForDatabase() {
        CompletableFuture<Void> warm =
                CompletableFuture.runAsync(engine::warmUp, task -> new Thread(task, "warehouse-driver").start());
        try {
            Manifest manifest = compile();
            Session.warmUp();
            return manifest;
        } finally {
            // A failure here comes again, with its cause, on connecting.
            warm.exceptionally(failure -> null).join();
        }
    }

    Manifest compileDeferring(Map<String, Relation> deferred) {
        // The first compile has given the warnings.
        try (var compiler =
                new ProjectCompiler(compileSettings.deferring(deferred), packages(), (level, message) -> {})) {
            return compiler.compile();
        }
    }

    /** The same surroundings at a new instant, with more flags where the command line does not have them. */
    Workspace defaultingTo(Map<String, String> flags) {
        return new Workspace(invocation.with(settings().defaultingTo(flags)), secrets);
    }

    /** What {@code retry} needs to repeat this run. A value with a secret in it is not kept. */
    Position repeatableArguments() {
        Map<String, String> flags = settings().repeatable();
        flags.values().removeIf(value -> !secrets.mask(value).equals(value));
        return new Position(flags);
    }

    Optional<PriorManifest> priorManifest() {
        return Optional.of(settings().text(Setting.STATE))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> PriorManifest.read(invocation.baseDirectory().resolve(folder)));
    }

    Survey survey(Manifest manifest) {
        try (Database database = read()) {
            return database.withSession(session -> Survey.take(session, manifest, stateSchema()));
        }
    }

    RunRequest request(Workload work) {
        var pipes = new RunRequest.PipeSurroundings(
                invocation.baseDirectory(),
                settings().flag(Setting.ALLOW_PURGE),
                invocation.environment(),
                secrets,
                invocation.libraries());
        return new RunRequest(
                work.manifest(),
                work.ids(),
                stateSchema(),
                options,
                pipes,
                settings().threads(),
                settings().flag(Setting.FAIL_FAST),
                invocation.clock(),
                log);
    }

    Artifacts artifacts() {
        return new Artifacts(output(), dialect(), options.now());
    }

    String project() {
        return compileSettings.project();
    }

    Set<String> select(Manifest manifest) {
        Map<String, SelectorMethod> methods = new HashMap<>(StateSelectors.of(this, manifest));
        methods.put("column", new ColumnSelector(manifest));
        return Selection.selector(manifest, methods)
                .select(settings().text(Setting.SELECT), settings().text(Setting.EXCLUDE));
    }

    Database read() {
        return Database.forReading(engineWithDriver(), target);
    }

    private Engine engineWithDriver() {
        engine.driverToFetch().ifPresent(invocation.libraries()::require);
        return engine;
    }

    Database write(Manifest manifest, Goal goal) {
        String holder = "warehouse:%s of %s (%s, PID %s)"
                .formatted(
                        goal,
                        invocation.project(),
                        System.getProperty("user.name"),
                        ProcessHandle.current().pid());
        return Database.forWriting(
                engineWithDriver(),
                target,
                new RunLock.Claim(stateSchema(), Survey.schemas(manifest, stateSchema()), holder));
    }

    OutputFolder output() {
        return new OutputFolder(invocation.buildDirectory().resolve("warehouse"), secrets);
    }

    String stateSchema() {
        return compileSettings.stateSchema();
    }

    Dialect dialect() {
        return compileSettings.dialect();
    }

    Settings settings() {
        return invocation.settings();
    }

    Invocation invocation() {
        return invocation;
    }

    RunOptions options() {
        return options;
    }

    Target target() {
        return target;
    }

    Secrets secrets() {
        return secrets;
    }

    Log log() {
        return log;
    }
}
