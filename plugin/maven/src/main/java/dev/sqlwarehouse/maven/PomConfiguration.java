package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.settings.Setting;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * Reads the plugin's {@code <configuration>} as the pom has it. Maven drops the elements that are no parameter of a mojo:
 * misspelt ones, and the URL and password, which are none because {@code mvn -X} prints every parameter.
 */
final class PomConfiguration {
    static final String VARS = "vars";

    private static final String PLUGIN = "dev.sqlwarehouse:warehouse-maven-plugin";
    private static final List<String> ELEMENTS = Stream.concat(
                    Stream.of(Setting.values()).map(Setting::key), Stream.of(VARS))
            .toList();

    private PomConfiguration() {}

    /** Returns the settings by property name. An execution's own beat the plugin's. */
    static Map<String, String> read(MavenProject project, String executionId) {
        Map<String, String> settings = new HashMap<>();
        var problems = new Problems();
        Optional.ofNullable(project.getPlugin(PLUGIN))
                .or(() -> Optional.ofNullable(project.getPluginManagement())
                        .map(managed -> managed.getPluginsAsMap().get(PLUGIN)))
                .stream()
                .flatMap(plugin -> elements(plugin, executionId))
                .forEach(element -> {
                    String name = element.getName();
                    if (!ELEMENTS.contains(name)) {
                        problems.add(
                                Location.of("pom.xml"),
                                "<" + name + "> in the plugin's <configuration> is not a setting",
                                Spelling.suggest(name, ELEMENTS, "mvn warehouse:help lists the settings"));
                    } else if (element.getChildCount() > 0 && !name.equals(VARS)) {
                        problems.add(
                                Location.of("pom.xml"),
                                "<" + name + "> must hold text, not elements",
                                "separate several values by spaces");
                    } else if (element.getValue() != null) {
                        settings.put(Setting.PREFIX + name, element.getValue());
                    }
                });
        problems.throwIfAny();
        return settings;
    }

    /** Returns the children of {@code <vars>} by property name, with their expressions evaluated as a parameter's are. */
    static Map<String, String> vars(MavenSession session, MojoExecution execution) {
        Map<String, String> vars = new HashMap<>();
        for (Xpp3Dom var : Optional.ofNullable(execution.getConfiguration())
                .map(all -> all.getChild(VARS))
                .map(Xpp3Dom::getChildren)
                .orElse(new Xpp3Dom[0])) {
            try {
                Object value = new PluginParameterExpressionEvaluator(session, execution).evaluate(var.getValue());
                vars.put(Setting.PREFIX + "var." + var.getName(), Objects.toString(value, ""));
            } catch (ExpressionEvaluationException broken) {
                throw new WarehouseException(
                        Location.of("pom.xml"), "<" + var.getName() + "> in <vars>: " + broken.getMessage(), "");
            }
        }
        return vars;
    }

    private static Stream<Xpp3Dom> elements(Plugin plugin, String executionId) {
        Stream<Object> ofExecution = plugin.getExecutions().stream()
                .filter(execution -> execution.getId().equals(executionId))
                .map(PluginExecution::getConfiguration);
        return Stream.concat(Stream.ofNullable(plugin.getConfiguration()), ofExecution)
                .flatMap(configuration ->
                        configuration instanceof Xpp3Dom xml ? Stream.of(xml.getChildren()) : Stream.empty());
    }
}
