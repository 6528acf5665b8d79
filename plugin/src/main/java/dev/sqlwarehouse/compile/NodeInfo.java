package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.NodeProperties;
import java.util.List;
import java.util.Set;

/**
 * What every node has. {@code config} is the resolved configuration as written, for selectors and artifacts.
 * {@code fingerprint} changes when the node's rendered SQL or configuration does.
 */
public record NodeInfo(
        String id,
        String name,
        Location location,
        List<String> folders,
        Set<String> parents,
        Mapping config,
        NodeProperties properties,
        String fingerprint) {

    /** Such as "model" or "test". */
    public String resourceType() {
        return id.substring(0, id.indexOf('.'));
    }

    public List<String> tags() {
        return config.texts("tags");
    }
}
