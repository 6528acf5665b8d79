package dev.sqlwarehouse.cli;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.GoalException;
import dev.sqlwarehouse.api.Job;
import dev.sqlwarehouse.api.Level;
import dev.sqlwarehouse.api.Listener;
import dev.sqlwarehouse.api.NodeResult;
import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.api.Warehouse;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * Runs one command line.
 *
 * @param home the folder of the package
 * @param here the current folder
 */
public record Program(Path home, Path here, Map<String, String> environment, PrintWriter out, PrintWriter err) {
    private static final int WORK_FAILED = 1;
    private static final int NOT_STARTED = 2;
    private static final Set<Goal> PRINTING = Set.of(Goal.SHOW, Goal.LS, Goal.PLAN, Goal.DIFF);

    /** Returns the exit status. */
    public int run(String... words) {
        Listener errors = new Terminal(err, Level.INFO);
        try {
            Arguments arguments = Arguments.parse(words);
            if (arguments.wantsVersion()) {
                out.println("warehouse, standing in for dbt Core " + Warehouse.DBT_VERSION);
            } else if (arguments.wantsHelp()) {
                out.print(Usage.of(arguments.helpTopic()));
            } else {
                // Rows go to the standard output alone, so that they can be piped.
                PrintWriter log = PRINTING.contains(arguments.goal()) ? err : out;
                boolean json = arguments.wantsJson(dbtValue(environment, "LOG_FORMAT"));
                Listener listener = json
                        ? new DbtEvents(log, arguments.threshold(), UUID.randomUUID())
                        : new Terminal(log, arguments.threshold());
                errors = json ? listener : errors;
                execute(arguments, listener);
            }
            return 0;
        } catch (CommandLine.ParameterException mistake) {
            errors.message(Level.ERROR, Usage.describe(mistake));
            return NOT_STARTED;
        } catch (GoalException failure) {
            errors.message(Level.ERROR, failure.getMessage());
            return failure.started() ? WORK_FAILED : NOT_STARTED;
        } finally {
            out.flush();
        }
    }

    private void execute(Arguments arguments, Listener listener) {
        Map<String, String> variables = new HashMap<>(environment);
        variables.putAll(arguments.dbtVariables());
        Map<String, String> given = new HashMap<>(SettingVariables.in(environment));
        given.putAll(arguments.settings());
        Goal goal = arguments.goal();
        var project = ProjectChoice.of(dbtPath(variables, "PROJECT_DIR"), here, home);
        variables.put("DBT_ENGINE_PROJECT_DIR", project.sources().toString());
        Job job = Warehouse.builder(project.name())
                .properties(project.settings(environment, given.keySet()))
                .sources(project.sources())
                .baseDirectory(here)
                .outputDirectory(dbtPath(variables, "TARGET_PATH")
                        .map(path -> project.startOfDbtPaths(here).resolve(path))
                        .orElse(
                                project.isDbtProject()
                                        ? project.startOfDbtPaths(here).resolve("target")
                                        : here.resolve("target").resolve("warehouse")))
                .environment(variables)
                .build()
                .job(goal)
                .properties(given)
                .output(out)
                .listener(listener)
                .cancelOnShutdown();
        arguments.vars().ifPresent(job::vars);
        arguments.macroArguments().ifPresent(job::arguments);
        List<NodeResult> results = List.of();
        try {
            results = job.run().nodes();
        } catch (GoalException failure) {
            results = failure.result().nodes();
            throw failure;
        } finally {
            if (project.isDbtProject() && !results.isEmpty() && listener.threshold() != Level.ERROR) {
                listener.message(Level.INFO, tally(results));
            }
        }
    }

    /** Airflow's operators read the number of warnings from this line. */
    private static String tally(List<NodeResult> results) {
        return "Done. PASS=%d WARN=%d ERROR=%d SKIP=%d NO-OP=0 TOTAL=%d"
                .formatted(
                        count(results, Status.SUCCESS, Status.PASS),
                        count(results, Status.WARN),
                        count(results, Status.ERROR, Status.FAIL),
                        count(results, Status.SKIPPED),
                        results.size());
    }

    private static long count(List<NodeResult> results, Status... statuses) {
        return results.stream()
                .map(NodeResult::status)
                .filter(List.of(statuses)::contains)
                .count();
    }

    private static Optional<Path> dbtPath(Map<String, String> variables, String name) {
        return dbtValue(variables, name).map(Path::of);
    }

    private static Optional<String> dbtValue(Map<String, String> variables, String name) {
        return Stream.of("DBT_ENGINE_", "DBT_")
                .map(prefix -> variables.getOrDefault(prefix + name, ""))
                .filter(path -> !path.isEmpty())
                .findFirst();
    }
}
