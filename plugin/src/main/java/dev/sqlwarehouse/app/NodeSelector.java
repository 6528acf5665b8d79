package dev.sqlwarehouse.app;

import dev.sqlwarehouse.compile.ManifestSelectors;
import dev.sqlwarehouse.graph.Selector;
import dev.sqlwarehouse.graph.SelectorMethod;
import dev.sqlwarehouse.lineage.ColumnSelector;
import dev.sqlwarehouse.manifest.Manifest;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Picks the nodes that {@code -Dselect} and {@code -Dexclude} name. {@code stateFolder} is that of {@code -Dstate}. */
public record NodeSelector(
        String select,
        String exclude,
        Optional<Named> named,
        ManifestSelectors.Labels labels,
        Optional<Path> stateFolder,
        Connector connector) {
    /** A selector from a dbt project's {@code selectors.yml}. Given beside {@code -Dselect}, it narrows that. */
    public interface Named {
        Set<String> pick(Function<String, Set<String>> select);
    }

    public Set<String> pick(Manifest manifest) {
        Map<String, SelectorMethod> methods = new HashMap<>(StateSelectors.of(manifest, stateFolder, connector));
        methods.put("column", new ColumnSelector(manifest));
        Selector selector = ManifestSelectors.selector(manifest, labels, methods);
        Set<String> picked = new LinkedHashSet<>(selector.select(select, exclude));
        named.ifPresent(own -> picked.retainAll(own.pick(term -> selector.select(term, ""))));
        return picked;
    }
}
