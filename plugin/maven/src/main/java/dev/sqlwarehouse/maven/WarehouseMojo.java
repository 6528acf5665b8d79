package dev.sqlwarehouse.maven;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.GoalException;
import dev.sqlwarehouse.api.Job;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.api.Warehouse;
import java.io.File;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.settings.crypto.SettingsDecrypter;
import org.codehaus.plexus.component.MapOrientedComponent;
import org.codehaus.plexus.component.repository.ComponentRequirement;
import org.eclipse.aether.RepositorySystem;

/**
 * Runs one goal. Maven hands it its {@code <configuration>} as a map; the core gives the values their types,
 * defaults and precedence, because Maven itself would let the pom beat the command line.
 */
public abstract class WarehouseMojo extends AbstractMojo implements MapOrientedComponent {
    @Parameter(defaultValue = "${session}", readonly = true, required = true)
    private MavenSession session;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
    private MojoExecution execution;

    @Inject
    private SettingsDecrypter decrypter;

    @Inject
    private RepositorySystem repositories;

    @Inject
    private LifecycleExecutor planner;

    @Inject
    private BuildPluginManager plugins;

    private final Goal goal;
    private final Map<String, String> configured = new HashMap<>();

    protected WarehouseMojo(Goal goal) {
        this.goal = goal;
    }

    @Override
    public void setComponentConfiguration(Map<?, ?> configuration) {
        session = (MavenSession) requireNonNull(configuration.get("session"));
        project = (MavenProject) requireNonNull(configuration.get("project"));
        execution = (MojoExecution) requireNonNull(configuration.get("execution"));
        configuration.forEach((name, value) -> {
            if (value instanceof String || value instanceof File) {
                configured.put(Setting.PREFIX + name, value.toString());
            }
        });
    }

    @Override
    public void addComponentRequirement(ComponentRequirement requirement, Object component) {}

    @Override
    public void execute() throws MojoFailureException {
        if (Reactor.isCalled(session, execution)) {
            new Reactor(session, planner, plugins, getLog())
                    .run(execution.getMojoDescriptor().getPluginDescriptor());
            return;
        }
        try {
            boolean hasPom = project.getBasedir() != null;
            Path base = hasPom ? project.getBasedir().toPath() : Path.of("").toAbsolutePath();
            Path build =
                    base.resolve(hasPom ? requireNonNullElse(project.getBuild().getDirectory(), "target") : "target");
            Job job = Warehouse.builder(hasPom ? project.getArtifactId() : "")
                    .baseDirectory(base)
                    .outputDirectory(build.resolve("warehouse"))
                    .properties(
                            goal == Goal.PACKAGE
                                    ? PomConfiguration.forPackage(project, execution.getExecutionId())
                                    : pom())
                    .logins(ServerLogin.all(session, decrypter))
                    .libraries(new OnDemandLibraries(
                            repositories,
                            session,
                            project,
                            execution.getMojoDescriptor().getPluginDescriptor()))
                    .build()
                    .job(goal)
                    .properties(PomConfiguration.texts(session.getUserProperties()))
                    .listener(new MavenLog(getLog()))
                    .output(new OutputStreamWriter(System.out, StandardCharsets.UTF_8))
                    .cancelOnShutdown();
            if (session.getProjects().size() > 1 && !job.hasSources()) {
                getLog().info("Skipped, because this module has no warehouse project");
                return;
            }
            Optional.ofNullable(
                            execution.getMojoDescriptor().getPluginDescriptor().getClassRealm())
                    .ifPresent(realm -> UnpackedLibraries.install(
                            realm,
                            session.getRepositorySession()
                                    .getLocalRepository()
                                    .getBasedir()
                                    .toPath()));
            job.run();
            finished(project, build);
        } catch (GoalException failure) {
            String message = failure.getMessage();
            throw new MojoFailureException(message.contains("\n") ? "\n" + message + "\n" : message);
        }
    }

    /** Is called once the goal has succeeded. */
    protected void finished(MavenProject module, Path buildDirectory) {}

    private Map<String, String> pom() {
        Map<String, String> pom = PomConfiguration.texts(project.getProperties());
        pom.putAll(PomConfiguration.texts(session.getSystemProperties()));
        pom.putAll(PomConfiguration.read(project, execution.getExecutionId()));
        pom.putAll(configured);
        pom.putAll(PomConfiguration.vars(session, execution));
        return pom;
    }
}
