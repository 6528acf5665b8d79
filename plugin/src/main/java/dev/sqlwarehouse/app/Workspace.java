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
import dev.sqlwarehouse.engine.Target;
import dev.sqlwarehouse.graph.SelectorMethod;
import dev.sqlwarehouse.materialize.RunOptions;
import dev.sqlwarehouse.report.OutputFolder;
import dev.sqlwarehouse.run.Survey;
import java.nio.file.Files;
import java.time.temporal.ChronoUnit;
import java.util.Map;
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
                options.asOf());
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
        return new ProjectCompiler(compileSettings, log);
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
            return compile();
        } finally {
            // A failure here comes again, with its cause, on connecting.
            warm.exceptionally(failure -> null).join();
        }
    }

    Set<String> select(Manifest manifest, Map<String, SelectorMethod> more) {
        return Selection.selector(manifest, more)
                .select(settings().text(Setting.SELECT), settings().text(Setting.EXCLUDE));
    }

    Database read() {
        return Database.forReading(engine, target);
    }

    Database write(Manifest manifest, String goal) {
        String holder = "warehouse:%s of %s (%s, PID %s)"
                .formatted(
                        goal,
                        invocation.project(),
                        System.getProperty("user.name"),
                        ProcessHandle.current().pid());
        return Database.forWriting(
                engine, target, new RunLock.Claim(stateSchema(), Survey.schemas(manifest, stateSchema()), holder));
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
