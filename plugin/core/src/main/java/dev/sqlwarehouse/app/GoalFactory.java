package dev.sqlwarehouse.app;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Login;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.app.change.DiffGoal;
import dev.sqlwarehouse.app.change.PlanGoal;
import dev.sqlwarehouse.app.change.PruneSandboxGoal;
import dev.sqlwarehouse.app.change.ReportOutput;
import dev.sqlwarehouse.app.change.RewindGoal;
import dev.sqlwarehouse.app.dev.DevGoal;
import dev.sqlwarehouse.app.goals.Activities;
import dev.sqlwarehouse.app.goals.Activity;
import dev.sqlwarehouse.app.goals.Alerts;
import dev.sqlwarehouse.app.goals.CallGoal;
import dev.sqlwarehouse.app.goals.DocsGoal;
import dev.sqlwarehouse.app.goals.NodeExecutor;
import dev.sqlwarehouse.app.goals.NodeGoal;
import dev.sqlwarehouse.app.goals.ProjectGoals;
import dev.sqlwarehouse.app.goals.PruneGoal;
import dev.sqlwarehouse.app.goals.RetryGoal;
import dev.sqlwarehouse.app.goals.RowOutput;
import dev.sqlwarehouse.app.goals.ShowGoal;
import dev.sqlwarehouse.app.goals.Workloads;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.app.watch.WatchGoal;
import dev.sqlwarehouse.change.Sandbox;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Conventions;
import dev.sqlwarehouse.compile.render.Places;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.ingest.database.RemoteConnection;
import dev.sqlwarehouse.libraries.Library;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.materialize.mirror.Mirrors;
import dev.sqlwarehouse.materialize.pipe.PipeLoader;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.report.Artifacts;
import dev.sqlwarehouse.report.DbtListing;
import dev.sqlwarehouse.report.OutputFolder;
import dev.sqlwarehouse.report.editor.EditorFiles;
import dev.sqlwarehouse.report.rows.ExportFiles;
import dev.sqlwarehouse.run.RunRecorder;
import dev.sqlwarehouse.run.RunRequest;
import dev.sqlwarehouse.run.templates.Confinement;
import dev.sqlwarehouse.state.position.RunArguments;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/** Makes each goal from the settings, and gives it only the parts that it needs. */
final class GoalFactory {
    private final Invocation invocation;
    private final ProjectSetup setup;
    private final Settings settings;
    private final Map<String, String> environment;
    private final Secrets secrets;
    private final Log log;
    private final RunOptions options;
    private final OutputFolder output;
    private final CompileSettings compiling;
    private final ProjectLoader project;
    private final Connector connector;
    private final NodeSelector selector;
    private final Optional<Sandbox> sandbox;

    /** Adds to {@code secrets} those that the settings hold. */
    GoalFactory(Goal goal, Invocation invocation, ProjectLoader.Compiler compiler, Secrets secrets) {
        this.environment = secrets.watch(invocation.environment());
        this.invocation = invocation;
        this.setup = ProjectSetup.of(goal, invocation, secrets);
        this.settings = setup.settings();
        this.secrets = secrets;
        this.log = invocation.log();
        secrets.add(settings.text(Setting.ALERT_URL));
        settings.vars().entries().forEach((name, var) -> {
            if (var.value() instanceof Value.Scalar scalar) {
                secrets.addVar(name, scalar.text());
            }
        });

        var server = ConnectionSetup.of(goal, invocation, setup, environment, secrets);
        ConnectionSettings connection = server.connection();
        options = settings.runOptions(
                invocation.clock().instant().truncatedTo(ChronoUnit.MILLIS),
                new RunOptions.Zones(connection.zone(), setup.profileZone()),
                setup.dbt().isPresent());
        output = new OutputFolder(invocation.outputDirectory(), secrets);
        // A plan is one for the base itself.
        Optional<String> base = settings.given(Setting.BASE);
        boolean sandboxed = base.isPresent() && goal != Goal.PLAN;
        compiling = new CompileSettings(
                setup.name().replaceAll("\\W", "_"),
                server.dialect(),
                settings.text(Setting.TARGET),
                base.isPresent() && !sandboxed ? base.get() : settings.text(Setting.SCHEMA),
                new Places(
                        sandboxed
                                ? Places.Naming.SANDBOX
                                : settings.flag(Setting.EXACT_SCHEMAS) ? Places.Naming.EXACT : Places.Naming.PREFIXED),
                settings.vars(),
                environment,
                options.asOf(),
                connection.zone(),
                server.zoneOrigin(),
                Conventions.OWN);
        var own = new ProjectLoader(
                setup.directory(), output.directory().resolve("packages"), setup.reader(), compiling, compiler, log);
        var anywhere = new Connector(
                server.engine(),
                connection,
                invocation.host(),
                setup.name(),
                compiling.stateSchema(),
                settings.leaseTerm(),
                Set.of());
        sandbox = sandboxed ? SandboxSetup.open(goal, settings, own, anywhere, base.orElseThrow()) : Optional.empty();
        project = sandbox.map(found -> own.placing(found.fixedPlaces())).orElse(own);
        connector = sandbox.map(found -> anywhere.writingOnly(found.schemas())).orElse(anywhere);
        selector = new NodeSelector(
                settings.text(Setting.SELECT),
                settings.text(Setting.EXCLUDE),
                setup.narrowing(),
                setup.labels(),
                path(Setting.STATE),
                connector);
    }

    void execute(Goal goal) {
        var describing = new ProjectGoals(project, selector, sandbox, log);
        switch (goal) {
            case RUN, SNAPSHOT, SEED, INGEST, TEST, BUILD, CHECK, AUDIT, FRESHNESS ->
                nodeGoal(goal).execute();
            case WATCH ->
                new WatchGoal(
                                () -> again(Goal.BUILD, Map.of()).nodeGoal(goal),
                                alerts(goal, true),
                                invocation.cancellation(),
                                invocation.clock(),
                                log)
                        .execute(settings);
            case DEV ->
                new DevGoal(
                                setup.existingDirectory(),
                                compiler -> new GoalFactory(Goal.BUILD, invocation, compiler, secrets).nodeGoal(goal),
                                log)
                        .execute(settings.cycles(), invocation.cancellation());
            case RETRY ->
                new RetryGoal(
                                connector,
                                compiling.project(),
                                settings.repeatable().keySet(),
                                flags -> again(Goal.BUILD, flags).nodeGoal(goal),
                                log)
                        .execute();
            case PRUNE -> prune(settings.flag(Setting.DROP) && !settings.flag(Setting.DRY_RUN));
            case PLAN ->
                new PlanGoal(project, selector, connector, this::request, report())
                        .execute(settings.isChosen(Setting.BASE));
            case DIFF ->
                new DiffGoal(
                                project,
                                selector,
                                connector,
                                sandbox.orElseThrow(() -> new WarehouseException(
                                        "diff compares a sandbox with its base",
                                        "pass both, as in -Dwarehouse.schema=pr_42 -Dbase=analytics")),
                                report())
                        .execute();
            case REWIND -> new RewindGoal(project, selector, connector, sandbox, options, log).execute(settings);
            case CALL -> new CallGoal(project, connector, confinement(), log).execute(settings);
            case COMPILE -> describing.compile(artifacts());
            case LS ->
                settings.given(Setting.OUTPUT)
                        .flatMap(DbtListing.Style::named)
                        .ifPresentOrElse(
                                style -> describing.list(
                                        new DbtListing(
                                                style,
                                                List.of(StringUtils.split(settings.text(Setting.OUTPUT_KEYS), " ,")),
                                                secrets),
                                        invocation.out()),
                                () -> describing.list(rows()));
            case SHOW ->
                new ShowGoal(
                                project,
                                selector,
                                connector,
                                workloads(),
                                manifest -> request(manifest, Set.of()).readingSetup(),
                                rows())
                        .execute(settings);
            case DOCS ->
                new DocsGoal(project, connector, artifacts(), invocation.host().selecting(), log).execute();
            case DEPS ->
                setup.dbtFor("deps", "add a package's jar to the plugin's <dependencies>")
                        .installer(() -> invocation.host().require(Library.ARCHIVES))
                        .install();
            case EDITOR -> new EditorFiles(invocation.baseDirectory(), setup.ownDirectoryFor("editor"), log).write();
            case DEBUG -> describing.debug(connector, mirrors());
            case PACKAGE -> throw new IllegalStateException("packaging needs no project setup");
            case HELP -> ProjectGoals.help(invocation.out());
        }
    }

    private void prune(boolean drops) {
        if (settings.flag(Setting.ALL)) {
            new PruneSandboxGoal(connector, compiling.schema(), log).execute(drops);
        } else {
            new PruneGoal(project, connector, mirrors(), log)
                    .execute(drops, settings.isOnCommandLine(Setting.SELECT) ? settings.text(Setting.SELECT) : "");
        }
    }

    private Confinement confinement() {
        return new Confinement(
                connector.onlySchemas().stream()
                        .map(schema -> schema.toLowerCase(Locale.ROOT))
                        .collect(toSet()),
                statement ->
                        sandbox.map(found -> found.base().hasRun(statement)).orElse(true),
                log);
    }

    private ReportOutput report() {
        return new ReportOutput(settings.reportFormat(), path(Setting.OUTPUT), invocation.out(), secrets, log);
    }

    private NodeGoal nodeGoal(Goal goal) {
        var recorder = new RunRecorder(goal.toString(), RunArguments.of(settings.repeatable(), secrets), secrets, log);
        Activity activity =
                new Activities(workloads(), recorder, artifacts(), log).of(goal, settings.flag(Setting.DRY_RUN));
        var executor = new NodeExecutor(goal, activity, connector, workloads(), this::request, output, log);
        return new NodeGoal(
                project,
                selector,
                connector,
                executor,
                alerts(goal, activity.access() != Activity.Access.PLANS),
                invocation.listener(),
                log);
    }

    /** Returns a factory for a new instant, with more flags where the command line does not have them. */
    private GoalFactory again(Goal goal, Map<String, String> flags) {
        return new GoalFactory(
                goal, invocation.with(invocation.settings().defaultingTo(flags)), project.compiler(), secrets);
    }

    private Workloads workloads() {
        return new Workloads(settings.flag(Setting.DEFER), path(Setting.STATE), sandbox, project, log);
    }

    private RunRequest request(Manifest manifest, Set<String> ids) {
        var inputs = new PipeLoader.Inputs(invocation.baseDirectory(), environment, secrets, invocation.host());
        var pipes = new RunRequest.Pipes(
                inputs,
                mirrors(),
                new ExportFiles(
                        invocation.baseDirectory(),
                        project.settings().schema(),
                        settings.flag(Setting.ADOPT),
                        environment,
                        secrets,
                        invocation.host()),
                settings.flag(Setting.ALLOW_PURGE),
                settings.largeFile());
        return new RunRequest(
                manifest,
                ids,
                compiling.stateSchema(),
                confinement(),
                setup.dbt().isEmpty(),
                options,
                pipes,
                settings.threads(),
                settings.flag(Setting.FAIL_FAST),
                invocation.clock(),
                secrets,
                log);
    }

    private Mirrors mirrors() {
        Function<String, List<String>> logins = id -> {
            Login login = invocation.host().login(id);
            return List.of(login.user(), login.password());
        };
        return new Mirrors(
                new RemoteConnection.Access(
                        logins,
                        secrets,
                        invocation.host(),
                        connector.settings().lockTimeout(),
                        invocation.cancellation(),
                        log),
                compiling.project(),
                connector.settings() + " " + compiling.stateSchema());
    }

    private Alerts alerts(Goal goal, boolean wanted) {
        return new Alerts(
                wanted ? settings.given(Setting.ALERT_URL) : Optional.empty(),
                compiling.project(),
                goal,
                invocation.clock(),
                secrets,
                log);
    }

    private Artifacts artifacts() {
        return new Artifacts(output, compiling.dialect(), options.now());
    }

    private RowOutput.Destination rows() {
        return new RowOutput.Destination(settings.format(), path(Setting.OUTPUT), invocation.out(), secrets, log);
    }

    private Optional<Path> path(Setting setting) {
        return settings.given(setting).map(invocation.baseDirectory()::resolve);
    }
}
