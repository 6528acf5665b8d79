package dev.sqlwarehouse.app.settings;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Refuses the slips that would silently build everything, or build in the wrong place. Properties are shared with
 * the user and with other plugins, so a name that resembles no setting is let through.
 */
final class SettingTypos {
    private static final Set<String> KEYS =
            Stream.of(Setting.values()).map(Setting::key).collect(toSet());
    private static final List<Setting> PLACES = List.of(Setting.URL, Setting.SCHEMA);
    private static final List<Setting> OFTEN_SHORTENED = List.of(Setting.SCHEMA, Setting.THREADS, Setting.SERVER_ID);
    private static final List<String> SCOPE_FLAGS = List.of("select", "exclude", "fullRefresh", "failFast", "dryRun");
    private static final Map<String, String> DBT_FLAGS =
            Map.of("models", "select", "model", "select", "vars", "var.NAME");

    private SettingTypos() {}

    static void refuse(Map<String, String> commandLine, Map<String, String> pom) {
        var problems = new Problems();
        for (String name : new TreeSet<>(commandLine.keySet())) {
            meantProperty(name)
                    .or(() -> isPassedOn(name, commandLine, pom) ? Optional.empty() : meantFlag(name))
                    .ifPresent(near -> problems.add(
                            Location.NONE, "-D" + name + " is not a setting", "did you mean -D" + near + "?"));
        }
        for (String name : new TreeSet<>(pom.keySet())) {
            meantProperty(name)
                    .filter(near -> !commandLine.containsKey(name))
                    .ifPresent(near -> problems.add(
                            Location.of("pom.xml"),
                            "the property " + name + " is not a setting",
                            "did you mean " + near + "?"));
        }
        for (Setting place : PLACES) {
            String given = commandLine.get(place.property());
            if (given != null && given.isBlank()) {
                problems.add(Location.NONE, "-D" + place.property() + " is empty", "give it a value, or leave it out");
            }
            if (given == null && pom.getOrDefault(place.property(), "").contains("${")) {
                problems.add(
                        Location.of("pom.xml"),
                        place.property() + " holds a ${...} that Maven could not resolve",
                        "set the property or environment variable that it names");
            }
        }
        if (commandLine.containsKey(Setting.BASE.flag())
                && commandLine.getOrDefault(Setting.BASE.flag(), "").isBlank()) {
            problems.add(Location.NONE, "-Dbase is empty", "give it a value, or leave it out");
        }
        problems.throwIfAny();
    }

    // A pom may pass a flag on, as in <warehouse.schema>${schema}</warehouse.schema>.
    private static boolean isPassedOn(String name, Map<String, String> commandLine, Map<String, String> pom) {
        String value = commandLine.getOrDefault(name, "");
        return OFTEN_SHORTENED.stream()
                .anyMatch(setting -> setting.key().equals(name)
                        && pom.getOrDefault(setting.property(), "").contains(value));
    }

    private static Optional<String> meantProperty(String name) {
        if (!name.startsWith(Setting.PREFIX)) {
            return Optional.empty();
        }
        String key = name.substring(Setting.PREFIX.length());
        if (KEYS.contains(key) || key.startsWith("var.") || key.startsWith("arg.")) {
            return Optional.empty();
        }
        Optional<String> meant = key.startsWith("vars.")
                ? Optional.of(key.replaceFirst("vars", "var"))
                : Spelling.nearest(key.replaceFirst("(?i)name$|^(jdbc|db)[._-]?", ""), KEYS);
        return meant.map(Setting.PREFIX::concat);
    }

    private static Optional<String> meantFlag(String name) {
        // Other plugins read -Dexcludes.
        if (name.equals("excludes")
                || Stream.of(Setting.values())
                        .anyMatch(setting -> setting.flag().equals(name))) {
            return Optional.empty();
        }
        String squeezed = name.replaceAll("[-_]", "");
        return Stream.of(Setting.values())
                .filter(setting -> setting.flag().equalsIgnoreCase(squeezed)
                        || (OFTEN_SHORTENED.contains(setting) && setting.key().equals(name)))
                .map(Setting::flag)
                .findFirst()
                .or(() -> Optional.ofNullable(DBT_FLAGS.get(name)))
                .or(() -> name.startsWith("vars.") ? Optional.of(name.replaceFirst("vars", "var")) : Optional.empty())
                .or(() -> Spelling.nearest(name, SCOPE_FLAGS).filter(near -> near.regionMatches(0, name, 0, 3)));
    }
}
