package dev.sqlwarehouse.compile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.render.Draft;
import dev.sqlwarehouse.compile.render.Placement;
import dev.sqlwarehouse.compile.render.Rendering;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.TextFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Holds what a compilation without problems leaves, so that edited models can be compiled again by themselves. */
record CompiledParts(
        ProjectReader.Contents contents, NodeFactory maker, Map<String, Rendering> renderings, Manifest manifest) {
    /** The result is empty where the edit may bear on other nodes, or is not one of models. */
    Optional<Compilation> edited(Set<String> paths, Function<String, TextFile> read) {
        List<Rendering> before = renderings.values().stream()
                .filter(rendering -> rendering.draft().section() == Section.MODELS
                        && rendering
                                .draft()
                                .file()
                                .filter(file -> paths.contains(file.path()))
                                .isPresent())
                .toList();
        if (before.size() != paths.size()) {
            return Optional.empty();
        }
        var problems = new Problems();
        Map<String, Rendering> now = new LinkedHashMap<>(renderings);
        for (Rendering old : before) {
            Optional<Boolean> alone = problems.attempt(() -> {
                Draft draft = old.draft()
                        .with(read.apply(old.draft().file().orElseThrow().path()));
                maker.settings().conventions().edited(draft);
                Rendering rendering = Rendering.of(draft, maker.renderer(), problems);
                now.put(draft.id(), rendering);
                return looksTheSame(rendering);
            });
            if (!alone.orElse(true)) {
                return Optional.empty();
            }
        }
        Set<String> ids = before.stream().map(old -> old.draft().id()).collect(toSet());
        Optional<Manifest> linked =
                problems.found().isEmpty() ? problems.attempt(() -> link(ids, now, problems)) : Optional.empty();
        return Optional.of(new Compilation(
                linked,
                problems,
                Optional.of(new AdHocTemplates(maker.renderer(), maker.ephemerals(), maker.late())),
                linked.map(whole -> new CompiledParts(contents, maker, now, whole))));
    }

    /** Returns whether other templates get the same of it as before. */
    private boolean looksTheSame(Rendering rendering) {
        Draft draft = rendering.draft();
        return ConfigLayers.isEnabled(rendering.config())
                && !maker.ephemerals().has(draft.id())
                && !rendering.isEphemeral()
                && maker.renderer()
                        .references()
                        .byId(draft.id())
                        .equals(Optional.of(new Placement(maker.settings()).referent(draft, rendering.config())));
    }

    private Manifest link(Set<String> edited, Map<String, Rendering> now, Problems problems) {

        Map<String, Node> nodes = new LinkedHashMap<>(manifest.nodes());
        List<Node> made = new ArrayList<>();
        edited.forEach(id -> {
            maker.late().forget(id);
            problems.check(() -> new FaultyNodes(maker)
                    .make(requireNonNull(now.get(id)), problems)
                    .ifPresent(made::add));
        });
        made.forEach(model -> nodes.put(model.id(), model));
        // Singular tests are those that have a file.
        nodes.values()
                .removeIf(node -> node instanceof Check test
                        && !now.containsKey(test.id())
                        && test.owner().filter(edited::contains).isPresent());
        var assembly = new Assembly(contents, maker, problems);
        made.addAll(assembly.testsOf(
                made,
                nodes.values(),
                test -> edited.stream()
                        .anyMatch(id -> manifest.node(id)
                                .name()
                                .startsWith(test.text("model").orElse("")))));
        made.forEach(node -> nodes.put(node.id(), node));
        Map<String, Set<String>> settled = new LinkedHashMap<>();
        nodes.keySet().stream()
                .filter(manifest.nodes()::containsKey)
                .forEach(id -> settled.put(id, manifest.dag().parentsOf(id)));
        made.forEach(node -> settled.remove(node.id()));
        return assembly.link(List.copyOf(nodes.values()), manifest.onRunStart(), manifest.onRunEnd(), settled);
    }
}
