package dev.sqlwarehouse.compile.config;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.CsvSettings;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Which keys each kind of node takes, and how layers of configuration combine. */
public final class ConfigLayers {
    private static final List<String> COMMON = List.of("enabled", "tags", "meta", "description");
    private static final List<String> STORED =
            List.of("schema", "alias", "properties", "indexes", "event_time", "renamed_from");
    private static final Set<String> ADDED_UP = Set.of("tags", "pre_hook", "post_hook");
    private static final Set<String> MERGED = Set.of("meta", "column_types", "properties", "persist_docs");

    private static final Map<Section, Set<String>> KEYS = new ConcurrentHashMap<>();

    private ConfigLayers() {}

    public static Set<String> keys(Section section) {
        return KEYS.computeIfAbsent(section, ConfigLayers::gatherKeys);
    }

    private static Set<String> gatherKeys(Section section) {
        Stream<List<String>> groups = switch (section) {
            case MODELS -> Stream.of(COMMON, STORED, AccessoriesReader.KEYS, MaterializationReader.KEYS);
            case SEEDS -> Stream.of(COMMON, STORED, AccessoriesReader.KEYS, CsvSettings.KEYS);
            case SNAPSHOTS -> Stream.of(COMMON, STORED, AccessoriesReader.KEYS, SnapshotConfigReader.KEYS);
            case DATA_TESTS -> Stream.of(COMMON, TestConfigReader.KEYS);
        };
        return groups.flatMap(List::stream).collect(toSet());
    }

    /** Refuses unknown keys. As in dbt, YAML may spell the hooks with a hyphen. */
    public static Mapping checked(Section section, Mapping written) {
        Mapping config = written;
        for (String hook : List.of("pre-hook", "post-hook")) {
            Optional<Value> hyphenated = written.get(hook);
            config = hyphenated.isEmpty()
                    ? config
                    : config.filter(key -> !key.equals(hook)).with(hook.replace('-', '_'), hyphenated.get());
        }
        return config.keys().isEmpty() ? config : config.allowOnly("a " + section.noun() + "'s config", keys(section));
    }

    /** As {@link #checked}, but it goes on without the unknown keys, so that the node's other mistakes are found too. */
    public static Mapping checked(Section section, Mapping written, Problems problems) {
        return problems.attempt(() -> checked(section, written))
                .orElseGet(() -> written.filter(keys(section)::contains));
    }

    /** The nearer layer wins, except that tags and hooks add up and maps merge. */
    public static Mapping layer(Mapping farther, Mapping nearer) {
        Mapping combined = farther.overriddenBy(nearer);
        for (String key : nearer.keys()) {
            if (ADDED_UP.contains(key) && farther.get(key).isPresent()) {
                List<Value> both = Stream.concat(farther.list(key).stream(), nearer.list(key).stream())
                        .toList();
                combined = combined.with(key, new Value.Sequence(nearer.locationOf(key), both));
            } else if (key.equals("grants") && farther.get(key).isPresent()) {
                combined = combined.with(key, grants(farther.mapping(key), nearer.mapping(key)));
            } else if (MERGED.contains(key) && farther.get(key).isPresent()) {
                combined = combined.with(key, farther.mapping(key).overriddenBy(nearer.mapping(key)));
            }
        }
        return combined;
    }

    /** {@code +select} adds to the roles of the farther layers, and {@code select} replaces them. */
    private static Mapping grants(Mapping farther, Mapping nearer) {
        Mapping kept =
                farther.filter(key -> !key.startsWith("+") || !nearer.keys().contains(key.substring(1)));
        Mapping combined = kept.overriddenBy(nearer);
        for (String key : nearer.keys()) {
            if (key.startsWith("+")) {
                combined = combined.with(
                        key,
                        new Value.Sequence(
                                nearer.locationOf(key),
                                Stream.concat(kept.list(key).stream(), nearer.list(key).stream())
                                        .toList()));
            }
        }
        return combined;
    }

    public static boolean isEnabled(Mapping config) {
        return config.flag("enabled").orElse(true);
    }
}
