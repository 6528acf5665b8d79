package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.manifest.config.NodeConfig;
import dev.sqlwarehouse.project.NodeProperties;
import java.util.List;
import java.util.Set;

/** Holds what every node has. */
public record NodeInfo(
        String id,
        String name,
        Location location,
        List<String> folders,
        Set<String> parents,
        NodeConfig config,
        NodeProperties properties,
        Definition definition) {
    /** Returns dbt's word for the node, such as "model" or "test". */
    public String resourceType() {
        return id.substring(0, id.indexOf('.'));
    }

    public List<String> tags() {
        return config.tags();
    }

    public String description() {
        return config.description().orElse(properties.description());
    }

    public String fingerprint() {
        return definition.fingerprint();
    }
}
