package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.Optional;

/** Holds a model, seed, snapshot or singular test, before it is rendered. {@code inherited} is its config from YAML. */
public record Draft(
        String id,
        Section section,
        NodePath path,
        Optional<TextFile> file,
        NodeProperties properties,
        Mapping inherited) {
    public String name() {
        return path.name();
    }

    public Location location() {
        return Location.of(path.path());
    }

    public Draft with(TextFile other) {
        return new Draft(id, section, path, Optional.of(other), properties, inherited);
    }
}
