package dev.sqlwarehouse.manifest.artifact;

import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.List;
import java.util.Optional;

/** Adds to the entries of a manifest what only the kind of project knows. The plugin's own layout adds nothing. */
public interface Provenance {
    Provenance OWN = new Provenance() {};

    /** Returns the id by which other tools know a node. */
    default String idOf(Node node, Manifest manifest) {
        return node.id();
    }

    default Mapping completed(Node node, Mapping entry, Manifest manifest) {
        return entry;
    }

    /** Returns the entries that are no nodes here, such as metrics and macros. */
    default List<Mapping> otherEntries(Manifest manifest) {
        return List.of();
    }

    /** Returns the id that templates know the run by. */
    default Optional<String> invocationId() {
        return Optional.empty();
    }
}
