package dev.sqlwarehouse.app;

import dev.sqlwarehouse.compile.ManifestSelectors;
import dev.sqlwarehouse.graph.SelectorMethod;
import dev.sqlwarehouse.lineage.ColumnSelector;
import dev.sqlwarehouse.manifest.Manifest;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Picks the nodes that {@code -Dselect} and {@code -Dexclude} name. {@code stateFolder} is that of {@code -Dstate}. */
public record NodeSelector(String select, String exclude, Optional<Path> stateFolder, Connector connector) {
    public Set<String> pick(Manifest manifest) {
        Map<String, SelectorMethod> methods = new HashMap<>(StateSelectors.of(manifest, stateFolder, connector));
        methods.put("column", new ColumnSelector(manifest));
        return ManifestSelectors.selector(manifest, methods).select(select, exclude);
    }
}
