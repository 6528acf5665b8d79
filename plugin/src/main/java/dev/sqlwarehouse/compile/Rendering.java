package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.template.Templates;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A draft's template, rendered both ways. A seed's has no SQL. */
record Rendering(
        Draft draft, Mapping config, String sql, String incrementalSql, String timelessSql, List<NodeScope> scopes) {
    static Rendering of(Draft draft, Renderer renderer) {
        if (draft.file().isEmpty()) {
            return new Rendering(draft, draft.inherited(), "", "", "", List.of());
        }
        TextFile file = draft.file().get();
        Templates.Parsed template = renderer.templates().parse(file.text(), file.location());
        NodeScope full = renderer.scope(draft.id(), false);
        String text;
        try {
            text = renderer.templates().render(template, full);
        } catch (WarehouseException failure) {
            // A disabled node may name what does not exist.
            if (Configs.isEnabled(configOf(draft, full))) {
                throw failure;
            }
            text = "";
        }
        Mapping config = configOf(draft, full);
        if (!Configs.isEnabled(config)) {
            return new Rendering(draft, config, "", "", "", List.of());
        }
        String sql = Renderer.query(text, file);
        String timeless = full.askedInstant() ? renderer.timeless(template, draft.id(), false) : sql;
        boolean incremental =
                draft.section() == Section.MODELS && ModelConfig.kind(config) == ModelConfig.Kind.INCREMENTAL;
        if (!incremental || !full.askedIncremental()) {
            return new Rendering(draft, config, sql, sql, timeless, List.of(full));
        }
        NodeScope partial = renderer.scope(draft.id(), true);
        String partialSql = Renderer.query(renderer.templates().render(template, partial), file);
        timeless += "\n" + (partial.askedInstant() ? renderer.timeless(template, draft.id(), true) : partialSql);
        return new Rendering(draft, config, sql, partialSql, timeless, List.of(full, partial));
    }

    private static Mapping configOf(Draft draft, NodeScope scope) {
        Mapping config = Configs.layer(draft.inherited(), Configs.checked(draft.section(), scope.config()));
        return scope.config().keys().isEmpty() ? new Mapping(draft.location(), config.entries()) : config;
    }

    Set<String> parents() {
        Set<String> parents = new LinkedHashSet<>();
        scopes.forEach(scope -> parents.addAll(scope.parents()));
        return parents;
    }

    boolean isOutdated() {
        return scopes.stream().anyMatch(NodeScope::isOutdated);
    }

    boolean isEphemeral() {
        return Placement.isEphemeral(draft, config);
    }
}
