package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.compile.render.NodeScope;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.compile.render.Rendering;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.Templates;
import java.util.stream.Stream;

/** A node's hooks for each value of {@code is_incremental()}, and the scopes that rendered those from YAML. */
record NodeHooks(Hooks full, Hooks incremental, NodeScope fullScope, NodeScope incrementalScope) {
    /** Only the wanted {@code branches} may read the warehouse. */
    static NodeHooks of(Rendering rendering, Renderer renderer, SecondRenderings.Branches branches) {
        Renderer forFull = branches.include(false) || !rendering.isIncremental() ? renderer : renderer.unconnected();
        Renderer forIncremental = branches.include(true) ? renderer : renderer.unconnected();
        NodeScope fullScope = forFull.scope(rendering.draft().id(), false);
        NodeScope incrementalScope = forIncremental.scope(rendering.draft().id(), rendering.isIncremental());
        Hooks full = hooks(forFull, rendering.config(), fullScope, rendering);
        return new NodeHooks(
                full,
                rendering.isIncremental()
                        ? hooks(forIncremental, rendering.incrementalConfig(), incrementalScope, rendering)
                        : full,
                fullScope,
                incrementalScope);
    }

    private static Hooks hooks(Renderer renderer, Mapping config, NodeScope scope, Rendering rendering) {
        return new Hooks(
                renderer.hooks(config, "pre_hook", scope, rendering.named()),
                renderer.hooks(config, "post_hook", scope, rendering.named()));
    }

    boolean askedWarehouse() {
        return fullScope.askedWarehouse() || incrementalScope.askedWarehouse();
    }

    Stream<String> parents() {
        return Stream.concat(fullScope.parents().stream(), incrementalScope.parents().stream());
    }

    /** The text that they come from, where an empty list may hide part of it. It goes into the fingerprint. */
    String source(Rendering rendering, Templates templates) {
        Mapping written =
                rendering.incrementalConfig().overriddenBy(rendering.config()).filter(key -> key.endsWith("_hook"));
        return (askedWarehouse() || rendering.askedWarehouse())
                        && !written.keys().isEmpty()
                ? templates.sourceOf(written.filter(unused -> askedWarehouse()).canonical()
                        + rendering.draft().file().map(TextFile::text).orElse(""))
                : "";
    }
}
