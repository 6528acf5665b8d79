package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Holds what a project's YAML files declare, whichever of them holds it. */
public final class Declarations {
    public static final Keys KEYS = Keys.of(
            "a YAML file",
            Key.of("version", Shape.Plain.ANYTHING, "Passed over; dbt writes it"),
            Key.of("name", Shape.Plain.ANYTHING, "Passed over; the pom names the project"),
            Key.of("anchors", Shape.Plain.ANYTHING, "A place for YAML anchors that other keys refer to"),
            Key.of("vars", Shape.mapOf(Shape.Plain.ANYTHING), "Values for var(); -Dvar.NAME beats them"),
            Key.listing("sources", "source", "Tables that the project reads and does not build"),
            section("models", Section.MODELS),
            section("seeds", Section.SEEDS),
            section("snapshots", Section.SNAPSHOTS),
            section("data_tests", Section.DATA_TESTS),
            section("tests", Section.DATA_TESTS),
            Key.of("macros", Shape.Plain.ANYTHING, "Passed over; dbt describes macros here"),
            Key.listing("pipes", "pipe", "Loads from files or Kafka into a source's table"),
            Key.listing("streams", "stream", "Changes of a table, for an incremental model to read"),
            Key.listing("unit_tests", "unit_test", "Runs of a model on given rows"),
            Key.listing("exposures", "exposure", "Uses of the warehouse outside the project"),
            Key.listing("on-run-start", "hook", "Statements to run before the first node"),
            Key.listing("on-run-end", "hook", "Statements to run after the last node"));

    private static final List<String> LISTS = List.of("pipes", "streams", "unit_tests", "exposures");

    private final Map<String, List<Mapping>> listed = new HashMap<>();
    private final List<SourceTable> sources = new ArrayList<>();
    private final Map<Section, Map<String, NodeProperties>> properties = new EnumMap<>(Section.class);
    private final Map<Section, List<Mapping>> folderDefaults = new EnumMap<>(Section.class);

    public Declarations(List<Mapping> documents, Problems problems) {
        for (Mapping document : documents) {
            problems.check(() -> KEYS.check(document));
            for (Value source : document.list("sources")) {
                problems.check(() -> sources.addAll(SourceTable.allOf(source.asMapping("sources"), problems)));
            }
            LISTS.forEach(key -> problems.check(() ->
                    listed.computeIfAbsent(key, unused -> new ArrayList<>()).addAll(document.mappings(key))));
            for (Section section : Section.values()) {
                section.keys().forEach(key -> document.get(key).ifPresent(value -> read(section, value, problems)));
            }
        }
    }

    private static Key section(String key, Section section) {
        return Key.named(
                key, section.folder(), "A list that describes each " + section.noun() + ", or defaults by folder");
    }

    /** Returns the vars of all files. They are read first, since every other value may use them. */
    public static Mapping vars(List<Mapping> documents, Problems problems) {
        Map<String, Mapping.Entry> vars = new LinkedHashMap<>();
        for (Mapping document : documents) {
            problems.check(() -> document.mapping("vars").entries().forEach((name, entry) -> {
                Mapping.Entry earlier = vars.putIfAbsent(name, entry);
                if (earlier != null && !beats(earlier.location(), entry.location())) {
                    problems.add(
                            entry.location(),
                            "the var '" + name + "' is also set at " + earlier.location(),
                            ModelPackage.owning(entry.location().path()).isPresent()
                                    ? "set it in your project"
                                    : "keep one");
                }
            }));
        }
        return new Mapping(Location.NONE, vars);
    }

    private static boolean beats(Location earlier, Location later) {
        return ModelPackage.owning(earlier.path()).isEmpty()
                && ModelPackage.owning(later.path()).isPresent();
    }

    /** Returns the entries under {@code pipes}, {@code streams}, {@code unit_tests} or {@code exposures}. */
    public List<Mapping> listed(String key) {
        return listed.getOrDefault(key, List.of());
    }

    public List<SourceTable> sources() {
        return sources;
    }

    public Map<String, NodeProperties> properties(Section section) {
        return properties.getOrDefault(section, Map.of());
    }

    public List<Mapping> folderDefaults(Section section) {
        return folderDefaults.getOrDefault(section, List.of());
    }

    private void read(Section section, Value value, Problems problems) {
        if (value instanceof Mapping tree) {
            folderDefaults.computeIfAbsent(section, unused -> new ArrayList<>()).add(tree);
            return;
        }
        for (Value item : value.asList()) {
            problems.check(() -> add(section, item.asMapping(section.folder()), problems));
        }
    }

    private void add(Section section, Mapping written, Problems problems) {
        problems.check(() -> NodeProperties.keys(section).check(written));
        var node = NodeProperties.of(written, problems);
        if (section == Section.DATA_TESTS && !node.charts().isEmpty()) {
            throw new WarehouseException(
                    written.locationOf("charts"), "a test has no charts", "declare them on a model, seed or snapshot");
        }
        NodeProperties earlier = properties
                .computeIfAbsent(section, unused -> new LinkedHashMap<>())
                .putIfAbsent(node.name(), node);
        if (earlier != null) {
            throw new WarehouseException(
                    node.location(),
                    "the " + section.noun() + " '" + node.name() + "' is also described at " + earlier.location(),
                    "merge the two");
        }
    }
}
