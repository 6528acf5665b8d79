package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.MaterializationReader;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.Templates;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Represents a draft's template, rendered both ways. A seed's has no SQL. */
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
            if (ConfigLayers.isEnabled(configOf(draft, full, renderer, problems))) {
                throw failure;
            }
            text = Sql.EMPTY;
        }
        Mapping config = configOf(draft, full, renderer, problems);
        if (!ConfigLayers.isEnabled(config)) {
            return new Rendering(draft, config, config, Sql.EMPTY, Sql.EMPTY, Sql.EMPTY, List.of());
        }
        Sql sql = bodyOf(draft, text, renderer, full);
        Sql timeless = full.askedInstant() ? renderer.timeless(template, draft.id(), false) : sql;
        if (!isIncremental(draft, config) || !full.askedIncremental()) {
            return new Rendering(draft, config, config, sql, sql, timeless, List.of(full)).withSource(renderer);
        }
        NodeScope partial = renderer.scope(draft.id(), true);
        Sql partialSql = renderer.query(template.render(partial), file, partial);
        timeless = Sql.join(
                "\n",
                List.of(timeless, partial.askedInstant() ? renderer.timeless(template, draft.id(), true) : partialSql));
        return new Rendering(
                        draft,
                        config,
                        renderer.settings().conventions().settlesConfigOnce(draft)
                                ? config
                                : configOf(draft, partial, renderer, problems),
                        sql,
                        partialSql,
                        timeless,
                        List.of(full, partial))
                .withSource(renderer);
    }

    private static Sql bodyOf(Draft draft, Sql text, Renderer renderer, NodeScope scope) {
        return renderer.settings().conventions().needsQuery(draft)
                ? renderer.query(text, draft.file().orElseThrow(), scope)
                : renderer.bind(text, scope.answers());
    }

    public Rendering with(Mapping other) {
        return new Rendering(draft, other, other, sql, incrementalSql, timelessSql, scopes);
    }

    /** A loop over an empty list prints nothing, so a change in it shows only in the template's own text. */
    private Rendering withSource(Renderer renderer) {
        if (!askedWarehouse()) {
            return this;
        }
        Templates templates = renderer.templates();
        Sql source = Sql.of(templates.sourceOf(
                templates.withoutConfig(draft.file().orElseThrow().text())));
        return new Rendering(
                draft, config, incrementalConfig, sql, incrementalSql, Sql.concat(timelessSql, source), scopes);
    }

    /** Renders these branches with a connected renderer. Any other stays as it is. */
    public Rendering again(Renderer renderer, SecondRenderings.Branches branches) {
        if (!askedWarehouse()) {
            return this;
        }
        boolean incremental = isIncremental() && !branches.include(false);
        Branch first = renderAgain(renderer, incremental);
        Branch other = !isIncremental() || !first.scope().askedIncremental()
                ? first
                : branches.include(!incremental) ? renderAgain(renderer, !incremental) : branch(!incremental);
        Branch full = incremental ? other : first;
        Branch partial = incremental ? first : other;
        return new Rendering(
                draft,
                full.config(),
                partial.config(),
                full.sql(),
                partial.sql(),
                timelessSql,
                List.of(full.scope(), partial.scope()));
    }

    private record Branch(Mapping config, Sql sql, NodeScope scope) {}

    private Branch branch(boolean incremental) {
        return incremental
                ? new Branch(incrementalConfig, incrementalSql, scopes.get(scopes.size() - 1))
                : new Branch(config, sql, scopes.get(0));
    }

    private Branch renderAgain(Renderer renderer, boolean incremental) {
        NodeScope scope = renderer.scope(draft.id(), incremental);
        TextFile file = draft.file().orElseThrow();
        Sql query = bodyOf(
                draft, renderer.templates().parse(file.text(), file.location()).render(scope), renderer, scope);
        var problems = new Problems();
        Mapping before = branch(incremental).config();
        Mapping now = renderer.settings().conventions().settlesConfigOnce(draft)
                ? before
                : configOf(draft, scope, renderer, problems);
        for (String key :
                Stream.concat(now.keys().stream(), before.keys().stream()).toList()) {
            if (!key.endsWith("_hook")
                    && !now.get(key)
                            .map(Value::canonical)
                            .equals(before.get(key).map(Value::canonical))) {
                problems.add(
                        now.locationOf(key),
                        "'" + key
                                + "' depends on what the template reads from the warehouse, and config is settled before that",
                        "write its value out; only hooks may use such values");
            }
        }
        problems.throwIfAny();
        return new Branch(now, query, scope);
    }

    public boolean askedWarehouse() {
        return scopes.stream().anyMatch(NodeScope::askedWarehouse);
    }

    public boolean lacksAnswers(boolean incremental) {
        return !scopes.isEmpty() && branch(incremental).scope().lacksAnswers();
    }

    private static boolean isIncremental(Draft draft, Mapping config) {
        return draft.section() == Section.MODELS
                && MaterializationReader.kind(config) == MaterializationReader.Kind.INCREMENTAL;
    }

    public boolean isIncremental() {
        return isIncremental(draft, config);
    }

    private static Mapping configOf(Draft draft, NodeScope scope, Renderer renderer, Problems problems) {
        Mapping config = renderer.settings().conventions().config(draft, scope.config(), problems);
        return scope.config().keys().isEmpty() ? new Mapping(draft.location(), config.entries()) : config;
    }

    public Set<String> parents() {
        Set<String> parents = new LinkedHashSet<>();
        scopes.forEach(scope -> parents.addAll(scope.parents()));
        return parents;
    }

    /** Returns the relations that it names. */
    public List<Referent> named() {
        return scopes.stream()
                .flatMap(scope -> scope.answers().stream())
                .distinct()
                .toList();
    }

    public boolean isOutdated() {
        return scopes.stream().anyMatch(NodeScope::isOutdated);
    }

    public boolean isEphemeral() {
        return Placement.isEphemeral(draft, config);
    }
}
