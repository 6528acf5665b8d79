package dev.sqlwarehouse.cli;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.api.GoalException;
import dev.sqlwarehouse.api.Setting;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Holds the project that a command works on.
 *
 * @param folder where the user has it, unless it is the packaged one
 * @param written the settings of its pom, in which variables are yet to be filled in
 */
record ProjectChoice(String name, Path sources, Optional<Path> folder, Map<String, String> written) {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(env\\.)?([^}]*)}");

    static ProjectChoice of(Optional<Path> named, Path here, Path home) {
        ProjectChoice packaged = packaged(home);
        Path folder = here.resolve(named.orElse(here)).normalize();
        Optional<PomFile> pom = PomFile.in(folder);
        Optional<Path> sources = Stream.of(folder.resolve(
                        pom.map(found -> found.settings().get(Setting.DIRECTORY.property()))
                                .orElse(Setting.DIRECTORY.defaultValue())))
                .filter(Files::isDirectory)
                .findFirst()
                .or(() -> Optional.of(folder)
                        .filter(own -> Files.isRegularFile(own.resolve("dbt_project.yml"))
                                || (named.isPresent() && Files.isDirectory(own.resolve("models")))));
        if (sources.isEmpty()) {
            if (named.isPresent()) {
                throw new GoalException(
                        folder + " holds no project",
                        "name a folder with src/main/warehouse, models or dbt_project.yml");
            }
            return packaged;
        }
        // Maven has worked out the packaged settings in full, with those of a parent pom or a profile.
        boolean isPackagedOne = pom.map(found -> found.artifactId().equals(packaged.name))
                .orElse(sources.get().equals(packaged.sources)
                        || !Files.exists(sources.get().resolve("dbt_project.yml")));
        return isPackagedOne
                ? new ProjectChoice(packaged.name, sources.get(), Optional.of(folder), packaged.written)
                : new ProjectChoice(
                        pom.map(PomFile::artifactId).orElse(""),
                        sources.get(),
                        Optional.of(folder),
                        pom.map(PomFile::settings).orElse(Map.of()));
    }

    private static ProjectChoice packaged(Path home) {
        var properties = new Properties();
        try (Reader text = Files.newBufferedReader(home.resolve("warehouse.properties"))) {
            properties.load(text);
        } catch (IOException failure) {
            throw new GoalException("cannot read the packaged settings: " + failure, "copy the whole of warehouse-app");
        }
        return new ProjectChoice(
                properties.getProperty("project", ""),
                home.resolve("project"),
                Optional.empty(),
                properties.stringPropertyNames().stream()
                        .filter(name -> name.startsWith(Setting.PREFIX))
                        .collect(toMap(name -> name, properties::getProperty)));
    }

    boolean isDbtProject() {
        return Files.isRegularFile(sources.resolve("dbt_project.yml"));
    }

    /** dbt starts its paths in the project's folder, but a package may be read-only. */
    Path startOfDbtPaths(Path here) {
        return folder.orElse(here);
    }

    /** Returns the pom's settings, but for those that are {@code given} another way and so need no variable. */
    Map<String, String> settings(Map<String, String> environment, Set<String> given) {
        Map<String, String> settings = new HashMap<>(written);
        settings.keySet()
                .removeIf(name -> given.contains(name) || given.contains(name.substring(Setting.PREFIX.length())));
        settings.replaceAll((name, value) -> VARIABLE.matcher(value)
                .replaceAll(found -> Matcher.quoteReplacement(Optional.ofNullable(
                                found.group(1) == null ? null : environment.get(found.group(2)))
                        .orElseThrow(() -> new GoalException(
                                name + " needs " + found.group(),
                                found.group(1) == null
                                        ? "give the setting as an option"
                                        : "set the variable " + found.group(2))))));
        return settings;
    }
}
