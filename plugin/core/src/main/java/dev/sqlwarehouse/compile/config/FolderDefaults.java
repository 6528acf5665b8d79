package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.project.ModelPackage;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Holds the defaults of one section, by folder. A default may also name a single node. */
public final class FolderDefaults {
    private final Section section;
    private final Set<List<String>> places = new HashSet<>();
    private final Map<List<String>, Mapping> byPlace = new HashMap<>();
    private final Map<List<String>, Mapping> packagesByPlace = new HashMap<>();

    public FolderDefaults(
            Section section, List<Mapping> trees, Collection<NodePath> nodes, Set<String> folders, Problems problems) {
        this.section = section;
        nodes.forEach(node -> places.add(node.foldersAndName()));
        for (String folder : folders) {
            List<String> parts = List.of(folder.split("/", -1));
            // Generic tests take their folder from the YAML file that declares them, wherever that lies.
            if (parts.get(0).equals(section.folder()) || section == Section.DATA_TESTS) {
                places.add(parts.subList(1, parts.size()));
            }
        }
        trees.forEach(tree ->
                read(tree, ModelPackage.owning(tree.location().path()).stream().toList(), problems));
    }

    /** Returns a tree of defaults, whose branches have the shape {@code tree}. A folder may be named like a key. */
    public static Keys shape(Section section, Shape tree) {
        Collection<Key> config = ConfigLayers.shape(section).all();
        return Keys.of(section.folder() + " by folder")
                .and(config.stream().map(key -> key.spelt("+" + key.name())).toList())
                .and(config.stream()
                        .map(key -> Key.of(key.name(), Shape.either(key.shape(), tree), key.help()))
                        .toList())
                .andOthers(tree);
    }

    public Mapping of(NodePath node) {
        List<String> place = node.foldersAndName();
        Mapping config = Mapping.empty(Location.of(node.path()));
        for (Map<List<String>, Mapping> defaults : List.of(packagesByPlace, byPlace)) {
            for (int depth = 0; depth <= place.size(); depth++) {
                Mapping own = defaults.get(place.subList(0, depth));
                config = own == null ? config : ConfigLayers.layer(config, own);
            }
        }
        return config;
    }

    private void read(Mapping tree, List<String> place, Problems problems) {
        Map<String, Mapping.Entry> own = new LinkedHashMap<>();
        tree.entries().forEach((key, entry) -> {
            List<String> below =
                    Stream.concat(place.stream(), Stream.of(key.split("/", -1))).toList();
            if (places.contains(below) && !(entry.value() instanceof Value.Scalar)) {
                problems.check(() -> read(entry.value().asMapping(key), below, problems));
            } else if (key.startsWith("+")
                    || !(entry.value() instanceof Mapping)
                    || ConfigLayers.keys(section).contains(key)) {
                own.put(key.startsWith("+") ? key.substring(1) : key, entry);
            } else {
                problems.add(
                        entry.location(),
                        "there is no folder or " + section.noun() + " " + section.folder() + "/"
                                + String.join("/", below),
                        Spelling.nearest(key, childrenOf(place))
                                .map(near -> "did you mean '" + near + "'?")
                                .orElse(
                                        "remove the entry, or name a folder, with no level for the project's name; a setting starts with +"));
            }
        });
        var defaults = ModelPackage.owning(tree.location().path()).isPresent() ? packagesByPlace : byPlace;
        problems.check(() -> defaults.merge(
                place, ConfigLayers.checked(section, new Mapping(tree.location(), own)), ConfigLayers::layer));
    }

    private List<String> childrenOf(List<String> place) {
        return places.stream()
                .filter(other -> other.size() == place.size() + 1
                        && other.subList(0, place.size()).equals(place))
                .map(other -> other.get(place.size()))
                .toList();
    }
}
