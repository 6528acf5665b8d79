package dev.sqlwarehouse.compile.render;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.FolderDefaults;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Suggestions;
import dev.sqlwarehouse.project.Declarations;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.ProjectFiles;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Pairs each file with the YAML that describes it. */
public final class Drafts {
    private final String project;
    private final ProjectFiles files;
    private final Declarations declarations;
    private final Problems problems;
    private final Map<Section, FolderDefaults> defaults = new EnumMap<>(Section.class);
    private final List<Draft> all = new ArrayList<>();

    public Drafts(String project, ProjectFiles files, Declarations declarations, Problems problems) {
        this.project = project;
        this.files = files;
        this.declarations = declarations;
        this.problems = problems;
        Map<String, NodePath> refNames = new HashMap<>();
        Map<String, Optional<TextFile>> seeds = new LinkedHashMap<>();
        files.seeds().keySet().forEach(path -> seeds.put(path, Optional.empty()));
        add(Section.SEEDS, seeds, refNames);
        add(Section.MODELS, byPath(files.models()), refNames);
        add(Section.SNAPSHOTS, byPath(files.snapshots()), refNames);
        add(Section.DATA_TESTS, byPath(files.tests()), new HashMap<>());
    }

    public List<Draft> all() {
        return all;
    }

    public FolderDefaults defaults(Section section) {
        return requireNonNull(defaults.get(section));
    }

    private static Map<String, Optional<TextFile>> byPath(List<TextFile> texts) {
        Map<String, Optional<TextFile>> byPath = new LinkedHashMap<>();
        texts.forEach(text -> byPath.put(text.path(), Optional.of(text)));
        return byPath;
    }

    private void add(Section section, Map<String, Optional<TextFile>> texts, Map<String, NodePath> taken) {
        List<NodePath> paths = texts.keySet().stream().map(NodePath::of).toList();
        defaults.put(
                section,
                new FolderDefaults(section, declarations.folderDefaults(section), paths, files.folders(), problems));
        Map<String, NodeProperties> described = declarations.properties(section);
        for (NodePath path : paths) {
            Location location = Location.of(path.path());
            NodePath earlier = taken.putIfAbsent(path.name(), path);
            if (earlier != null) {
                problems.add(
                        location, "the name '" + path.name() + "' is already taken by " + earlier.path(), "rename one");
                continue;
            }
            NodeProperties properties = described.getOrDefault(path.name(), NodeProperties.none(path.name(), location));
            Mapping inherited = problems.attempt(() -> ConfigLayers.layer(
                            defaults(section).of(path), ConfigLayers.checked(section, properties.config(), problems)))
                    .orElse(Mapping.empty(location));
            String id = section.noun() + "." + project + "." + path.name();
            all.add(new Draft(id, section, path, requireNonNull(texts.get(path.path())), properties, inherited));
        }
        Set<String> names = paths.stream().map(NodePath::name).collect(toSet());
        var suggestions = new Suggestions(names);
        described.values().stream()
                .filter(properties -> !names.contains(properties.name()))
                .forEach(orphan -> problems.add(
                        orphan.location(),
                        "there is no " + section.noun() + " named '" + orphan.name() + "'",
                        suggestions.fix(
                                orphan.name(), "add its file under " + section.folder() + "/, or remove this entry")));
    }
}
