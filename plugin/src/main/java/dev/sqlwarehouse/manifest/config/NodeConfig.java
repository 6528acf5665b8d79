package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.List;
import java.util.Optional;

/**
 * The config that is not particular to one kind of node.
 *
 * @param fullRefresh beats the flag, where it is set
 * @param written all of the node's config, for artifacts to show and selectors to match; nothing else may read it
 */
public record NodeConfig(
        List<String> tags,
        Optional<String> description,
        Optional<String> eventTime,
        List<String> uniqueKey,
        Optional<Cadence> cadence,
        Optional<Boolean> fullRefresh,
        Mapping written) {
    /** Where a key is set, for a message about it. */
    public Location locationOf(String key) {
        return written.locationOf(key);
    }
}
