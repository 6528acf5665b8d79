package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.Setting;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * The plugin's {@code <configuration>} as the pom has it. Maven drops the elements that are no parameter of a mojo:
 * misspelt ones, and the URL and password, which are none because {@code mvn -X} prints every parameter.
 */
final class PomConfiguration {
    private static final String PLUGIN = "dev.sqlwarehouse:warehouse-maven-plugin";
    private static final List<String> ELEMENTS = Stream.concat(
                    Stream.of(Setting.values()).map(Setting::key), Stream.of("vars"))
            .toList();

    private PomConfiguration() {}

    /** The settings by property name. An execution's own beat the plugin's. */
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
                    } else if (element.getChildCount() > 0 && !name.equals("vars")) {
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

    private static Stream<Xpp3Dom> elements(Plugin plugin, String executionId) {
        Stream<Object> ofExecution = plugin.getExecutions().stream()
                .filter(execution -> execution.getId().equals(executionId))
                .map(PluginExecution::getConfiguration);
        return Stream.concat(Stream.ofNullable(plugin.getConfiguration()), ofExecution)
                .flatMap(configuration ->
                        configuration instanceof Xpp3Dom xml ? Stream.of(xml.getChildren()) : Stream.empty());
    }
}
