package dev.sqlwarehouse.maven;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.api.Setting;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.maven.execution.BuildFailure;
import org.apache.maven.execution.BuildSuccess;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugin.logging.Log;
import org.apache.maven.project.MavenProject;

/**
 * Runs the goals of the command line in each module of a build. Maven calls a goal that needs no pom only once, in the
 * top module, and every goal here is one, because a dbt project has no pom.
 */
final class Reactor {
    private static final String CALLS = "calls";
    private static final Set<String> PRINTING = Set.of("show", "ls", "help", "plan", "diff", "rewind");

    private final MavenSession session;
    private final LifecycleExecutor planner;
    private final BuildPluginManager plugins;
    private final Log log;
    private final Map<MavenProject, Exception> failures = new ConcurrentHashMap<>();

    Reactor(MavenSession session, LifecycleExecutor planner, BuildPluginManager plugins, Log log) {
        this.session = session;
        this.planner = planner;
        this.plugins = plugins;
        this.log = log;
    }

    /** Returns whether Maven makes this one call on behalf of several modules. */
    static boolean isCalled(MavenSession session, MojoExecution execution) {
        return session.getProjects().size() > 1
                && execution.getSource() == MojoExecution.Source.CLI
                && !execution.getMojoDescriptor().isAggregator();
    }

    void run(PluginDescriptor plugin) throws MojoFailureException {
        List<String> goals = nextGoals(plugin);
        if (goals.isEmpty()) {
            return;
        }
        refuseAbsentDirectory();
        // Rows that two modules print at once would be spliced.
        boolean prints = goals.stream().map(Reactor::nameOf).anyMatch(PRINTING::contains);
        ExecutorService threads =
                Executors.newFixedThreadPool(prints ? 1 : session.getRequest().getDegreeOfConcurrency());
        try {
            Map<MavenProject, CompletableFuture<Void>> builds = new LinkedHashMap<>();
            for (MavenProject module : session.getProjects()) {
                CompletableFuture<?>[] upstream =
                        upstream(module).stream().map(builds::get).toArray(CompletableFuture<?>[]::new);
                Runnable build = () -> {
                    CompletableFuture.allOf(upstream).join();
                    build(module, goals);
                };
                builds.put(module, CompletableFuture.runAsync(build, threads));
            }
            builds.values().forEach(CompletableFuture::join);
        } finally {
            threads.shutdown();
        }
        if (!failures.isEmpty()) {
            throw stop();
        }
    }

    /** Maven blames the module that it called, so under -fae it would go on in the failed ones, and its -rf is wrong. */
    private MojoFailureException stop() {
        if (session.getReactorFailureBehavior().equals(MavenExecutionRequest.REACTOR_FAIL_AT_END)) {
            session.getRequest().setReactorFailureBehavior(MavenExecutionRequest.REACTOR_FAIL_FAST);
        }
        List<MavenProject> failed =
                session.getProjects().stream().filter(failures::containsKey).toList();
        String causes = failed.stream()
                .map(module -> "\nIn module " + module.getArtifactId() + ": "
                        + requireNonNull(failures.get(module)).getMessage())
                .collect(joining());
        return new MojoFailureException(causes + "\nThe first module that failed is :"
                + failed.get(0).getArtifactId() + ", whichever Maven names for -rf.\n");
    }

    /** Goals typed side by side run module by module, as other plugins' do, so the call for the first runs them all. */
    private List<String> nextGoals(PluginDescriptor plugin) {
        List<String> typed = session.getGoals().isEmpty()
                ? List.of(session.getTopLevelProject().getDefaultGoal().strip().split("\\s+"))
                : session.getGoals();
        int call = (Integer) session.getPluginContext(plugin, session.getCurrentProject())
                .compute(CALLS, (key, last) -> last == null ? 0 : (Integer) last + 1);
        int position = IntStream.range(0, typed.size())
                .filter(index -> runsInModules(typed.get(index), plugin))
                .toArray()[call];
        if (position > 0 && runsInModules(typed.get(position - 1), plugin)) {
            return List.of();
        }
        return typed.stream()
                .skip(position)
                .takeWhile(goal -> runsInModules(goal, plugin))
                .toList();
    }

    private static boolean runsInModules(String goal, PluginDescriptor plugin) {
        if (!goal.startsWith(plugin.getGoalPrefix() + ":") && !goal.startsWith(plugin.getPluginLookupKey() + ":")) {
            return false;
        }
        return !plugin.getMojo(nameOf(goal)).isAggregator();
    }

    private static String nameOf(String goal) {
        return goal.replaceAll("@.*", "").replaceAll(".*:", "");
    }

    /** Modules without the folder are skipped, so a mistyped one would pass for a build that went well. */
    private void refuseAbsentDirectory() throws MojoFailureException {
        String typed = session.getUserProperties().getProperty(Setting.DIRECTORY.property());
        if (typed != null
                && session.getProjects().stream()
                        .noneMatch(module ->
                                Files.isDirectory(module.getBasedir().toPath().resolve(typed)))) {
            throw new MojoFailureException("no module has the folder " + typed.replaceAll("\\p{Cc}", "?") + "; check -D"
                    + Setting.DIRECTORY.property());
        }
    }

    private List<MavenProject> upstream(MavenProject module) {
        return session.getProjectDependencyGraph().getUpstreamProjects(module, true);
    }

    private boolean isSkipped(MavenProject module) {
        return switch (session.getReactorFailureBehavior()) {
            case MavenExecutionRequest.REACTOR_FAIL_NEVER -> false;
            case MavenExecutionRequest.REACTOR_FAIL_AT_END ->
                hasFailed(module) || upstream(module).stream().anyMatch(this::hasFailed);
            default -> !failures.isEmpty();
        };
    }

    /** A module may have failed in these goals, or in a phase before them. */
    private boolean hasFailed(MavenProject module) {
        return session.getResult().getBuildSummary(module) instanceof BuildFailure;
    }

    private void build(MavenProject module, List<String> goals) {
        if (isSkipped(module)) {
            return;
        }
        MavenSession own = session.clone();
        own.setCurrentProject(module);
        long start = System.currentTimeMillis();
        try {
            for (MojoExecution planned : planner.calculateExecutionPlan(own, goals.toArray(String[]::new))
                    .getMojoExecutions()) {
                log.info("--- " + planned.getMojoDescriptor().getFullGoalName() + " @ " + module.getArtifactId());
                // As if bound to a phase, so that it runs in this module alone.
                var bound = new MojoExecution(
                        planned.getMojoDescriptor(), planned.getExecutionId(), MojoExecution.Source.LIFECYCLE);
                bound.setConfiguration(planned.getConfiguration());
                plugins.executeMojo(own, bound);
            }
            session.getResult().addBuildSummary(new BuildSuccess(module, System.currentTimeMillis() - start));
        } catch (Exception failure) {
            log.debug(failure);
            failures.put(module, failure);
            session.getResult().addBuildSummary(new BuildFailure(module, System.currentTimeMillis() - start, failure));
        }
    }
}
