package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.CsvSettings;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Says which keys each kind of node takes, and how layers of configuration combine. */
public final class ConfigLayers {
    private static final List<Key> STORED = List.of(
            Key.text("schema", "A suffix to warehouse.schema"),
            Key.text("alias", "The relation's name, in place of the file's"),
            Key.of("properties", Shape.mapOf(Shape.listOf(Shape.Plain.TEXT)), "The engine's table properties"),
            Key.of("indexes", Shape.listOf(TableOptionsReader.INDEX), "The table's indexes"),
            Key.text("event_time", "The column that microbatch models go by"),
            Key.text("renamed_from", "The relation's former name, so that it is renamed in place"));
    private static final List<String> HYPHENATED = List.of("pre-hook", "post-hook");
    private static final Set<String> ADDED_UP = Set.of("tags", "pre_hook", "post_hook");
    private static final Set<String> MERGED = Set.of("meta", "column_types", "properties", "persist_docs");

    private static final Map<Section, Keys> KEYS = new ConcurrentHashMap<>();

    private ConfigLayers() {}

    public static Set<String> keys(Section section) {
        return declared(section).names();
    }

    /** Returns the keys, in every spelling that YAML may use. */
    public static Keys shape(Section section) {
        Keys keys = declared(section);
        return keys.and(HYPHENATED.stream()
                .flatMap(hook -> Stream.ofNullable(keys.byName().get(hook.replace('-', '_')))
                        .map(key -> key.spelt(hook)))
                .toList());
    }

    private static Keys declared(Section section) {
        return KEYS.computeIfAbsent(section, ConfigLayers::gatherKeys);
    }

    private static Keys gatherKeys(Section section) {
        Keys common = Keys.of("a " + section.noun() + "'s config", Key.ENABLED, Key.TAGS, Key.META, Key.DESCRIPTION);
        Keys stored = common.and(STORED).and(StorageReader.KEYS);
        return switch (section) {
            case MODELS -> stored.and(MaterializationReader.KEYS);
            case SEEDS -> stored.and(CsvSettings.TYPES).and(CsvSettings.LAYOUT).and(CsvSettings.SPELLING);
            case SNAPSHOTS -> stored.and(SnapshotConfigReader.KEYS);
            case DATA_TESTS -> common.and(TestConfigReader.KEYS);
        };
    }

    /** Refuses unknown keys. As in dbt, YAML may spell the hooks with a hyphen. */
    public static Mapping checked(Section section, Mapping written) {
        Mapping config = written;
        for (String hook : HYPHENATED) {
            Optional<Value> hyphenated = written.get(hook);
            config = hyphenated.isEmpty()
                    ? config
                    : config.filter(key -> !key.equals(hook)).with(hook.replace('-', '_'), hyphenated.get());
        }
        return config.keys().isEmpty() ? config : declared(section).check(config);
    }

    /** Checks the keys but goes on without the unknown ones, so that the node's other mistakes are found too. */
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
