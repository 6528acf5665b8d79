package dev.sqlwarehouse.app;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Listener;
import dev.sqlwarehouse.api.NodeResult;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.app.packaging.PackageGoal;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.diagnostic.WorkFailed;
import dev.sqlwarehouse.engine.Cancellation;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.project.ClassPathFolder;
import dev.sqlwarehouse.project.TemporaryFolder;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs a goal for the public API. A goal that fails throws a {@link WarehouseException} with no secret in it. */
public final class GoalRunner {
    static {
        Slf4j.startQuietly();
    }

    private final Goal goal;
    private final Host host;
    private final Cancellation cancellation;
    private final Secrets secrets = new Secrets();
    private final Reporter reporter;
    private boolean workFailed;

    public GoalRunner(Goal goal, Host host, Listener listener, Cancellation cancellation) {
        this.goal = goal;
        this.host = host;
        this.cancellation = cancellation;
        this.reporter = new Reporter(listener, secrets);
    }

    public List<NodeResult> results() {
        return reporter.results();
    }

    public boolean hasStarted() {
        return workFailed || !results().isEmpty();
    }

    public void run(Map<String, String> commandLine, Map<String, String> project, Writer out) {
        try (var temporary = new TemporaryFolder()) {
            Map<String, String> known = new HashMap<>(project);
            // A package reads these variables where it runs.
            known.values().removeIf(value -> goal == Goal.PACKAGE && value.contains("${env."));
            var settings = new Settings(commandLine, known);
            if (settings.flag(Setting.SKIP)) {
                reporter.info("Skipped, because warehouse.skip is set");
            } else if (goal == Goal.PACKAGE) {
                new PackageGoal(host, outputDirectory(temporary), secrets, reporter).execute(settings, project);
            } else {
                var invocation = new Invocation(
                        host,
                        outputDirectory(temporary),
                        temporary,
                        withHostsOwn(settings, temporary),
                        cancellation,
                        reporter,
                        Clock.systemUTC(),
                        reporter,
                        out);
                new GoalFactory(goal, invocation, ProjectLoader.Compiler.AFRESH, secrets).execute(goal);
            }
        } catch (WarehouseException failure) {
            workFailed = failure instanceof WorkFailed;
            throw new WarehouseException(failure.problems().stream()
                    .map(problem ->
                            new Problem(problem.location(), secrets.mask(problem.cause()), secrets.mask(problem.fix())))
                    .toList());
        } catch (RuntimeException bug) {
            var trace = new StringWriter();
            bug.printStackTrace(new PrintWriter(trace));
            String masked = secrets.mask(trace.toString());
            throw masked.equals(trace.toString()) ? bug : new IllegalStateException(masked);
        }
    }

    private Path outputDirectory(TemporaryFolder temporary) {
        if (host.outputDirectory().isEmpty()
                && Set.of(Goal.COMPILE, Goal.DOCS, Goal.PACKAGE).contains(goal)) {
            throw new WarehouseException(
                    goal + " writes files, and has no folder for them", "give the Warehouse an outputDirectory");
        }
        return host.outputDirectory().orElseGet(() -> temporary.resolve("output"));
    }

    private Settings withHostsOwn(Settings settings, TemporaryFolder temporary) {
        Map<String, String> own = new HashMap<>();
        host.classPathFolder()
                .ifPresent(folder -> own.put(
                        Setting.DIRECTORY.property(),
                        ClassPathFolder.onDisk(
                                        Thread.currentThread().getContextClassLoader(),
                                        folder,
                                        () -> temporary.resolve("sources"))
                                .toString()));
        host.dataSource().ifPresent(pool -> own.put(Setting.URL.property(), ConnectionSettings.urlOf(pool)));
        if (host.dataSource().isPresent() && settings.isChosen(Setting.URL)) {
            throw new WarehouseException("both a DataSource and warehouse.url are given", "keep one of them");
        }
        return settings.defaultingTo(own);
    }
}
