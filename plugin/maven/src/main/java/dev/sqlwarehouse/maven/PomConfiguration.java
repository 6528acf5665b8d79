package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.api.GoalException;
import dev.sqlwarehouse.api.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Build;
import org.apache.maven.model.Model;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.model.Profile;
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

    private static final Pattern PROPERTY = Pattern.compile("\\$\\{([^}]+)}");

    private PomConfiguration() {}

    /** Returns the settings by property name. An execution's own beat the plugin's. */
    static Map<String, String> read(MavenProject project, String executionId) {
        Map<String, String> settings = new HashMap<>();

        elements(project, executionId).forEach(element -> {
            String name = element.getName();
            if (!name.equals(VARS)) {
                settings.put(settingOf(element).property(), element.getValue());
            }
        });
        settings.values().removeIf(Objects::isNull);
        return settings;
    }

    private static Setting settingOf(Xpp3Dom element) {
        if (element.getChildCount() > 0) {
            throw new GoalException(
                    "pom.xml: <" + element.getName() + "> must hold text, not elements",
                    "separate several values by spaces");
        }
        try {
            return Setting.withKey(element.getName());
        } catch (GoalException unknown) {
            throw new GoalException(
                    "pom.xml: <" + element.getName() + "> in the plugin's <configuration> is not a setting",
                    unknown.problems().get(0).fix());
        }
    }

    /**
     * Returns the settings as the pom has them, with {@code ${env.NAME}} left as it is written, so that a package reads that variable
     * where it runs and never holds its value.
     */
    static Map<String, String> forPackage(MavenProject project, String executionId) {
        Map<String, String> settings = written(project, executionId);
        List<Map<String, String>> layers = new ArrayList<>();
        for (MavenProject pom = project; pom != null; pom = pom.getParent()) {
            Model original = Optional.ofNullable(pom.getOriginalModel()).orElse(pom.getModel());
            List<Profile> lastFirst = new ArrayList<>(original.getProfiles());
            Collections.reverse(lastFirst);
            lastFirst.stream()
                    .filter(profile -> project.getInjectedProfileIds().values().stream()
                            .anyMatch(ids -> ids.contains(profile.getId())))
                    .forEach(profile -> layers.add(written(new MavenProject(asModel(profile)), executionId)));
            layers.add(written(new MavenProject(original), executionId));
        }
        Map<String, String> raw = new HashMap<>();
        layers.forEach(layer -> layer.forEach(raw::putIfAbsent));
        settings.replaceAll((name, value) -> layers.stream()
                .flatMap(layer -> Stream.ofNullable(layer.get(name)))
                .flatMap(text -> withVariables(expanded(text, raw, 0), value).stream())
                .findFirst()
                .orElse(value));
        return settings;
    }

    private static Model asModel(Profile profile) {
        var model = new Model();
        model.setProperties(profile.getProperties());
        if (profile.getBuild() != null) {
            model.setBuild(new Build());
            model.getBuild().setPlugins(profile.getBuild().getPlugins());
            model.getBuild().setPluginManagement(profile.getBuild().getPluginManagement());
        }
        return model;
    }

    /** Returns the text with all but its variables filled in, provided that it is the one from which Maven got this value. */
    private static Optional<String> withVariables(String text, String value) {
        String pattern = "\\Q"
                + PROPERTY.matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement("\\E("
                                + (isVariable(found)
                                        ? Pattern.quote(Objects.toString(
                                                System.getenv(found.group(1).substring("env.".length())),
                                                found.group()))
                                        : ".*")
                                + ")\\Q"))
                + "\\E";
        Matcher parts = Pattern.compile(pattern, Pattern.DOTALL).matcher(value);
        var group = new AtomicInteger();
        return !parts.matches()
                ? Optional.empty()
                : Optional.of(PROPERTY.matcher(text).replaceAll(found -> {
                            String part = parts.group(group.incrementAndGet());
                            return Matcher.quoteReplacement(isVariable(found) ? found.group() : part);
                        }))
                        .filter(kept -> kept.contains("${env."));
    }

    private static boolean isVariable(MatchResult placeholder) {
        return placeholder.group(1).startsWith("env.");
    }

    private static String expanded(String text, Map<String, String> properties, int depth) {
        return depth > properties.size()
                ? text
                : PROPERTY.matcher(text)
                        .replaceAll(found ->
                                Matcher.quoteReplacement(Optional.ofNullable(properties.get(found.group(1)))
                                        .map(value -> expanded(value, properties, depth + 1))
                                        .orElse(found.group())));
    }

    private static Map<String, String> written(MavenProject project, String executionId) {
        Map<String, String> settings = texts(project.getProperties());
        settings.putAll(read(project, executionId));
        elements(project, executionId)
                .filter(element -> element.getName().equals(VARS))
                .flatMap(vars -> Stream.of(vars.getChildren()))
                .forEach(var ->
                        settings.put(Setting.PREFIX + "var." + var.getName(), Objects.toString(var.getValue(), "")));
        return settings;
    }

    static Map<String, String> texts(Properties properties) {
        Map<String, String> texts = new HashMap<>();
        properties.stringPropertyNames().forEach(name -> texts.put(name, properties.getProperty(name)));
        return texts;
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
                throw new GoalException("pom.xml: <" + var.getName() + "> in <vars>: " + broken.getMessage(), "");
            }
        }
        return vars;
    }

    private static Stream<Xpp3Dom> elements(MavenProject project, String executionId) {
        return Optional.ofNullable(project.getPlugin(PLUGIN))
                .or(() -> Optional.ofNullable(project.getPluginManagement())
                        .map(managed -> managed.getPluginsAsMap().get(PLUGIN)))
                .stream()
                .flatMap(plugin -> elements(plugin, executionId));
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
