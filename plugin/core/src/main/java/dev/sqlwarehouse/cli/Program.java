package dev.sqlwarehouse.cli;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.GoalException;
import dev.sqlwarehouse.api.Job;
import dev.sqlwarehouse.api.Level;
import dev.sqlwarehouse.api.Warehouse;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
        try {
            Arguments arguments = Arguments.parse(words);
            if (arguments.wantsHelp()) {
                out.print(Usage.of(arguments.helpTopic()));
            } else {
                job(arguments).run();
            }
            return 0;
        } catch (CommandLine.ParameterException mistake) {

            new Terminal(err, Level.INFO).message(Level.ERROR, Usage.describe(mistake));
            return NOT_STARTED;
        } catch (GoalException failure) {
            new Terminal(err, Level.INFO).message(Level.ERROR, failure.getMessage());
            return failure.started() ? WORK_FAILED : NOT_STARTED;
        } finally {
            out.flush();
        }
    }

    private Job job(Arguments arguments) {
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
                        .orElse(here.resolve("target").resolve("warehouse")))
                .environment(variables)
                .build()
                .job(goal)
                .properties(given)
                .output(out)
                // Rows go to the standard output alone, so that they can be piped.
                .listener(new Terminal(PRINTING.contains(goal) ? err : out, arguments.threshold()))
                .cancelOnShutdown();
        arguments.vars().ifPresent(job::vars);
        arguments.macroArguments().ifPresent(job::arguments);
        return job;
    }

    private static Optional<Path> dbtPath(Map<String, String> variables, String name) {
        return Stream.of("DBT_ENGINE_", "DBT_")
                .map(prefix -> variables.getOrDefault(prefix + name, ""))
                .filter(path -> !path.isEmpty())
                .findFirst()
                .map(Path::of);
    }
}
