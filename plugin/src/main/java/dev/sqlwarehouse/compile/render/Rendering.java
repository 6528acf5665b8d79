package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.MaterializationReader;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.Templates;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A draft's template, rendered both ways. A seed's has no SQL. */
public record Rendering(
        Draft draft,
        Mapping config,
        Mapping incrementalConfig,
        Sql sql,
        Sql incrementalSql,
        Sql timelessSql,
        List<NodeScope> scopes) {
    public static Rendering of(Draft draft, Renderer renderer, Problems problems) {
        if (draft.file().isEmpty()) {
            return new Rendering(
                    draft, draft.inherited(), draft.inherited(), Sql.EMPTY, Sql.EMPTY, Sql.EMPTY, List.of());
        }
        TextFile file = draft.file().get();
        Templates.Template template = renderer.templates().parse(file.text(), file.location());
        NodeScope full = renderer.scope(draft.id(), false);
        Sql text;
        try {
            text = template.render(full);
        } catch (WarehouseException failure) {
            // A disabled node may name what does not exist.
            if (ConfigLayers.isEnabled(configOf(draft, full, problems))) {
                throw failure;
            }
            text = Sql.EMPTY;
        }
        Mapping config = configOf(draft, full, problems);
        if (!ConfigLayers.isEnabled(config)) {
            return new Rendering(draft, config, config, Sql.EMPTY, Sql.EMPTY, Sql.EMPTY, List.of());
        }
        Sql sql = renderer.query(text, file, full.answers());
        Sql timeless = full.askedInstant() ? renderer.timeless(template, draft.id(), false) : sql;
        if (!isIncremental(draft, config) || !full.askedIncremental()) {
            return new Rendering(draft, config, config, sql, sql, timeless, List.of(full));
        }
        NodeScope partial = renderer.scope(draft.id(), true);
        Sql partialSql = renderer.query(template.render(partial), file, partial.answers());
        timeless = Sql.join(
                "\n",
                List.of(timeless, partial.askedInstant() ? renderer.timeless(template, draft.id(), true) : partialSql));
        return new Rendering(
                draft, config, configOf(draft, partial, problems), sql, partialSql, timeless, List.of(full, partial));
    }

    private static boolean isIncremental(Draft draft, Mapping config) {
        return draft.section() == Section.MODELS
                && MaterializationReader.kind(config) == MaterializationReader.Kind.INCREMENTAL;
    }

    public boolean isIncremental() {
        return isIncremental(draft, config);
    }

    private static Mapping configOf(Draft draft, NodeScope scope, Problems problems) {
        Mapping config =
                ConfigLayers.layer(draft.inherited(), ConfigLayers.checked(draft.section(), scope.config(), problems));
        return scope.config().keys().isEmpty() ? new Mapping(draft.location(), config.entries()) : config;
    }

    public Set<String> parents() {
        Set<String> parents = new LinkedHashSet<>();
        scopes.forEach(scope -> parents.addAll(scope.parents()));
        return parents;
    }

    /** The relations that it names. */
    public List<Referent> named() {
        return scopes.stream()
                .flatMap(scope -> scope.answers().stream())
                .distinct()
                .toList();
    }

    public boolean isOutdated() {
        return scopes.stream().anyMatch(NodeScope::isOutdated);
    }

    boolean isEphemeral() {
        return Placement.isEphemeral(draft, config);
    }
}
