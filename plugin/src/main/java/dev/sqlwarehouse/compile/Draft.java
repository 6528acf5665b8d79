package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.TextFile;
import java.util.Optional;
import java.util.Set;

/** A model, seed, snapshot or singular test, before it is rendered. {@code inherited} is its config from YAML. */
record Draft(
        String id,
        Section section,
        NodePath path,
        Optional<TextFile> file,
        NodeProperties properties,
        Mapping inherited) {
    String name() {
        return path.name();
    }

    Location location() {
        return Location.of(path.path());
    }

    NodeInfo info(Set<String> parents, Mapping config, String fingerprint) {
        config.texts("tags");
        return new NodeInfo(id, name(), location(), path.folders(), parents, config, properties, fingerprint);
    }
}
