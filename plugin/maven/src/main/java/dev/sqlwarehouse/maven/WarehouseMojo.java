package dev.sqlwarehouse.maven;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.app.Goal;
import dev.sqlwarehouse.app.Invocation;
import dev.sqlwarehouse.app.Warehouse;
import dev.sqlwarehouse.app.settings.Setting;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.report.TerminalText;
import java.io.File;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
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
 * Runs one goal. Maven hands it its {@code <configuration>} as a map; {@link Settings} gives the values their types,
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
            var settings = new Settings(texts(session.getUserProperties()), pom());
            Path base = project.getBasedir() == null
                    ? Path.of("").toAbsolutePath()
                    : project.getBasedir().toPath();
            if (session.getProjects().size() > 1 && !Files.isDirectory(settings.directoryIn(base))) {
                getLog().info("Skipped, because this module has no " + settings.text(Setting.DIRECTORY));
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
            Warehouse.execute(goal, invocation(settings, base));
        } catch (WarehouseException failure) {
            String message = TerminalText.inert(failure.getMessage());
            throw new MojoFailureException(message.contains("\n") ? "\n" + message + "\n" : message);
        }
    }

    private Invocation invocation(Settings settings, Path base) {
        boolean hasPom = project.getBasedir() != null;
        return new Invocation(
                hasPom ? project.getArtifactId() : "",
                base,
                base.resolve(hasPom ? requireNonNullElse(project.getBuild().getDirectory(), "target") : "target"),
                settings,
                Optional.of(settings.text(Setting.SERVER_ID))
                        .filter(id -> !id.isEmpty())
                        .map(id -> ServerLogin.read(id, session, decrypter)),
                System.getenv(),
                new OnDemandLibraries(
                        repositories,
                        session,
                        project,
                        execution.getMojoDescriptor().getPluginDescriptor()),
                Clock.systemUTC(),
                new MavenLog(getLog()),
                new OutputStreamWriter(System.out, StandardCharsets.UTF_8));
    }

    private Map<String, String> pom() {
        Map<String, String> pom = texts(project.getProperties());
        pom.putAll(texts(session.getSystemProperties()));
        pom.putAll(PomConfiguration.read(project, execution.getExecutionId()));
        pom.putAll(configured);
        pom.putAll(PomConfiguration.vars(session, execution));
        return pom;
    }

    private static Map<String, String> texts(Properties properties) {
        Map<String, String> texts = new HashMap<>();
        properties.stringPropertyNames().forEach(name -> texts.put(name, properties.getProperty(name)));
        return texts;
    }
}
