package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.analysis.effects.Effects;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.config.Hook;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the hooks that write to the table of a node that they do not belong to. Each answer is worked out once a run. */
public final class HookWriters {
    private final Manifest manifest;
    private final Map<String, Optional<Hook>> byNode = new ConcurrentHashMap<>();

    public HookWriters(Manifest manifest) {
        this.manifest = manifest;
    }

    /** Returns a hook of the project or of another node that names this node's table as one that it writes. */
    public Optional<Hook> otherThanItsOwn(Buildable node) {
        String name = node.relation().lowerCase().name();
        return byNode.computeIfAbsent(
                node.id(),
                id -> Stream.of(
                                manifest.onRunStart().stream(),
                                manifest.onRunEnd().stream(),
                                manifest.all(Buildable.class).stream()
                                        .filter(other -> !other.id().equals(id))
                                        .flatMap(other ->
                                                other.storage().hooks(true).all()))
                        .flatMap(Function.identity())
                        .filter(hook ->
                                hook.sql().text().toLowerCase(Locale.ROOT).contains(name)
                                        && Effects.of(hook.sql().text()).writes(node.relation()))
                        .findFirst());
    }
}
