package dev.sqlwarehouse.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.api.GoalException;
import dev.sqlwarehouse.api.Setting;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Reads settings from environment variables. */
final class SettingVariables {
    /** A slip in one of these would build in another place, or other nodes. Other names may belong to another program. */
    private static final List<Setting> GUARDED = List.of(
            Setting.SCHEMA,
            Setting.SELECT,
            Setting.EXCLUDE,
            Setting.TARGET,
            Setting.DRY_RUN,
            Setting.TIME_ZONE,
            Setting.URL);

    private SettingVariables() {}

    /** Returns them by their property names. */
    static Map<String, String> in(Map<String, String> environment) {
        for (Setting setting : GUARDED) {
            environment.keySet().stream()
                    .filter(name -> name.startsWith("WAREHOUSE_")
                            && !environment.containsKey(setting.variable())
                            && new LevenshteinDistance(1).apply(name, setting.variable()) == 1)
                    .findFirst()
                    .ifPresent(name -> {
                        throw new GoalException(
                                "the variable " + name + " is not a setting",
                                "did you mean " + setting.variable() + "?");
                    });
        }
        return Stream.of(Setting.values())
                .filter(setting -> environment.containsKey(setting.variable()))
                .collect(toMap(Setting::property, setting -> requireNonNull(environment.get(setting.variable()))));
    }
}
