package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.compile.render.LateNodes;
import dev.sqlwarehouse.compile.render.NodeScope;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.compile.render.Rendering;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.Templates;
import java.util.List;
import java.util.stream.Stream;

/** Holds a node's hooks for each value of {@code is_incremental()}, and the scopes that rendered those from YAML. */
record NodeHooks(Hooks full, Hooks incremental, List<NodeScope> fullScopes, List<NodeScope> incrementalScopes) {
    static NodeHooks of(Rendering rendering, Renderer renderer, LateNodes late) {
        String id = rendering.draft().id();
        var forFull = new HookCompiler(renderer, late, id, false, rendering.parents()::contains);
        var forIncremental = new HookCompiler(renderer, late, id, true, rendering.parents()::contains);
        Hooks full = hooks(forFull, rendering.config(), rendering);
        return new NodeHooks(
                full,
                rendering.isIncremental() ? hooks(forIncremental, rendering.incrementalConfig(), rendering) : full,
                forFull.scopes(),
                forIncremental.scopes());
    }

    private static Hooks hooks(HookCompiler compiler, Mapping config, Rendering rendering) {
        return new Hooks(
                compiler.of(config, "pre_hook", rendering.named()),
                compiler.of(config, "post_hook", rendering.named()));
    }

    private Stream<NodeScope> scopes() {
        return Stream.concat(fullScopes.stream(), incrementalScopes.stream());
    }

    boolean askedWarehouse() {
        return scopes().anyMatch(NodeScope::askedWarehouse);
    }

    Stream<String> parents() {
        return scopes().flatMap(scope -> scope.parents().stream());
    }

    /** Returns the text that they come from, where an empty list may hide part of it. It goes into the fingerprint. */
    String source(Rendering rendering, Templates templates) {
        Mapping written =
                rendering.incrementalConfig().overriddenBy(rendering.config()).filter(key -> key.endsWith("_hook"));
        return (askedWarehouse() || rendering.askedWarehouse())
                        && !written.keys().isEmpty()
                ? templates.sourceOf((askedWarehouse() ? written : Mapping.empty(written.location())).canonical()
                        + rendering.draft().file().map(TextFile::text).orElse(""))
                : "";
    }
}
