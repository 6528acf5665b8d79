package dev.sqlwarehouse.maven;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.app.Goal;
import dev.sqlwarehouse.app.Invocation;
import dev.sqlwarehouse.app.Setting;
import dev.sqlwarehouse.app.Settings;
import dev.sqlwarehouse.app.Warehouse;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.report.TerminalText;
import java.io.OutputStreamWriter;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.settings.crypto.SettingsDecrypter;
import org.eclipse.aether.RepositorySystem;
import org.jspecify.annotations.Nullable;

/**
 * Runs one goal. The parameters are what {@code <configuration>} may hold; {@link Settings} gives them their types,
 * defaults and precedence, because Maven itself would let the pom beat the command line.
 */
@SuppressWarnings("UnusedVariable") // parameters are read by name
abstract class WarehouseMojo extends AbstractMojo {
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

    /** The database user. */
    @Parameter
    private @Nullable String user;

    /** The server in settings.xml that holds the user and password. */
    @Parameter
    private @Nullable String serverId;

    /** The schema to build in. */
    @Parameter
    private @Nullable String schema;

    /** How many nodes run at once. */
    @Parameter
    private @Nullable String threads;

    /** How long to wait for another run. */
    @Parameter
    private @Nullable String lockTimeout;

    /** How long a statement may run. */
    @Parameter
    private @Nullable String queryTimeout;

    /** Where the project's files are. */
    @Parameter
    private @Nullable String directory;

    /** Whether to do nothing. */
    @Parameter
    private @Nullable String skip;

    /** The nodes to work on. */
    @Parameter
    private @Nullable String select;

    /** The nodes to leave out. */
    @Parameter
    private @Nullable String exclude;

    /** Whether to rebuild incremental models from nothing. */
    @Parameter
    private @Nullable String fullRefresh;

    /** Whether to stop at the first failure. */
    @Parameter
    private @Nullable String failFast;

    /** The run's instant. */
    @Parameter
    private @Nullable String asOf;

    /** Whether to print the planned statements and write nothing. */
    @Parameter
    private @Nullable String dryRun;

    /** Whether pipes may delete the files that they have loaded. */
    @Parameter
    private @Nullable String allowPurge;

    /** The first instant that microbatch models build. */
    @Parameter
    private @Nullable String eventTimeStart;

    /** The instant before which microbatch models stop. */
    @Parameter
    private @Nullable String eventTimeEnd;

    /** A folder with the manifest to compare with. */
    @Parameter
    private @Nullable String state;

    /** Whether to read unbuilt parents from where that manifest has them. */
    @Parameter
    private @Nullable String defer;

    /** Values for var(), by name. */
    @Parameter
    private Map<String, @Nullable String> vars = Map.of();

    private final Goal goal;

    WarehouseMojo(Goal goal) {
        this.goal = goal;
    }

    @Override
    public void execute() throws MojoFailureException {
        try {
            var settings = new Settings(texts(session.getUserProperties()), pom());
            Path base = project.getBasedir() == null
                    ? Path.of("")
                    : project.getBasedir().toPath();
            if (session.getProjects().size() > 1
                    && !Files.isDirectory(base.resolve(settings.text(Setting.DIRECTORY)))) {
                getLog().info("Skipped, because this module has no " + settings.text(Setting.DIRECTORY));
                return;
            }
            Warehouse.execute(goal, invocation(settings, base));
        } catch (WarehouseException failure) {
            String message = TerminalText.inert(failure.getMessage());
            throw new MojoFailureException(message.contains("\n") ? "\n" + message + "\n" : message);
        }
    }

    private Invocation invocation(Settings settings, Path base) {
        return new Invocation(
                project.getArtifactId(),
                base,
                base.resolve(requireNonNullElse(project.getBuild().getDirectory(), "target")),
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
        vars.forEach((name, value) -> pom.put(Setting.PREFIX + "var." + name, requireNonNullElse(value, "")));
        for (Class<?> type = getClass(); type != AbstractMojo.class; type = type.getSuperclass()) {
            Stream.of(type.getDeclaredFields())
                    .forEach(field ->
                            configured(field).ifPresent(value -> pom.put(Setting.PREFIX + field.getName(), value)));
        }
        return pom;
    }

    // A parameter has its setting's name, so that no list has to pair them.
    private Optional<String> configured(Field field) {
        try {
            field.setAccessible(true);
            return field.get(this) instanceof String text ? Optional.of(text) : Optional.empty();
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static Map<String, String> texts(Properties properties) {
        Map<String, String> texts = new HashMap<>();
        properties.stringPropertyNames().forEach(name -> texts.put(name, properties.getProperty(name)));
        return texts;
    }
}
