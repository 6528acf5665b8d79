package dev.sqlwarehouse.app;

import dev.sqlwarehouse.compile.ManifestSelectors;
import dev.sqlwarehouse.graph.Selector;
import dev.sqlwarehouse.graph.SelectorMethod;
import dev.sqlwarehouse.lineage.ColumnSelector;
import dev.sqlwarehouse.manifest.Manifest;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Picks the nodes that {@code -Dselect} and {@code -Dexclude} name. {@code stateFolder} is that of {@code -Dstate}. */
public record NodeSelector(
        String select,
        String exclude,
        Narrowing narrowing,
        ManifestSelectors.Labels labels,
        Optional<Path> stateFolder,
        Connector connector) {
    /** Evaluates the command line's selection by the rules of the kind of project. */
    public interface Narrowing {
        Set<String> apply(Manifest manifest, Selector selector, String select, String exclude);
    }

    public Set<String> pick(Manifest manifest) {
        Map<String, SelectorMethod> methods = new HashMap<>(StateSelectors.of(manifest, stateFolder, connector));
        methods.put("column", new ColumnSelector(manifest));
        Selector selector = ManifestSelectors.selector(manifest, labels, methods);
        return narrowing.apply(manifest, selector, select, exclude);
    }
}
