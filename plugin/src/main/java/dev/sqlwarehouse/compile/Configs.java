package dev.sqlwarehouse.compile;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.Value;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Which keys each kind of node takes, and how layers of configuration combine. */
final class Configs {
    private static final List<String> COMMON = List.of("enabled", "tags", "meta", "description");
    private static final List<String> STORED = List.of("schema", "alias", "properties");
    private static final Set<String> ADDED_UP = Set.of("tags");
    private static final Set<String> MERGED = Set.of("meta", "column_types", "properties");

    private Configs() {}

    static Set<String> keys(Section section) {
        Stream<List<String>> groups = switch (section) {
            case MODELS -> Stream.of(COMMON, STORED, ModelConfig.KEYS);
            case SEEDS -> Stream.of(COMMON, STORED, SeedConfig.KEYS);
            case SNAPSHOTS -> Stream.of(COMMON, STORED, SnapshotConfig.KEYS);
            case DATA_TESTS -> Stream.of(COMMON, TestConfig.KEYS);
        };
        return groups.flatMap(List::stream).collect(toSet());
    }

    static Mapping checked(Section section, Mapping config) {
        return config.keys().isEmpty() ? config : config.allowOnly("a " + section.noun() + "'s config", keys(section));
    }

    /** The nearer layer wins, except that tags add up and maps merge. */
    static Mapping layer(Mapping farther, Mapping nearer) {
        Mapping combined = farther.overriddenBy(nearer);
        for (String key : nearer.keys()) {
            if (ADDED_UP.contains(key) && farther.get(key).isPresent()) {
                List<Value> both = Stream.concat(farther.list(key).stream(), nearer.list(key).stream())
                        .toList();
                combined = combined.with(key, new Value.Sequence(nearer.locationOf(key), both));
            } else if (MERGED.contains(key) && farther.get(key).isPresent()) {
                combined = combined.with(key, farther.mapping(key).overriddenBy(nearer.mapping(key)));
            }
        }
        return combined;
    }

    static boolean isEnabled(Mapping config) {
        return config.flag("enabled").orElse(true);
    }
}
