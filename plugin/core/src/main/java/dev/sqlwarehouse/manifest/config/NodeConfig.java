package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Holds the config that is not particular to one kind of node.
 *
 * @param fullRefresh beats the flag, where it is set
 * @param renamedFrom the former name of its relation
 * @param written all of the node's config, for artifacts to show and selectors to match; nothing else may read it
 */
public record NodeConfig(
        List<String> tags,
        Optional<String> description,
        Optional<String> eventTime,
        List<String> uniqueKey,
        Optional<Cadence> cadence,
        Optional<Boolean> fullRefresh,
        Optional<String> renamedFrom,
        Optional<Export> export,
        Mapping written) {
    /** These keys change nothing in the database. A description that is persisted counts through {@link Storage#signature}. */
    public static final Set<String> NOT_FINGERPRINTED =
            Set.of("tags", "meta", "description", "enabled", "refresh_interval", "renamed_from", "export");

    /** Returns the other keys with their values as text, by which two versions of a node are compared. */
    public Map<String, String> effective() {
        Map<String, String> values = new TreeMap<>();
        written.filter(key -> !NOT_FINGERPRINTED.contains(key))
                .entries()
                .forEach((key, entry) -> values.put(key, entry.value().canonical()));
        return values;
    }

    /** Returns where a key is set, for a message about it. */
    public Location locationOf(String key) {
        return written.locationOf(key);
    }
}
