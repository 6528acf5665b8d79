package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.compile.config.StorageReader;
import dev.sqlwarehouse.compile.render.LateNodes;
import dev.sqlwarehouse.compile.render.NodeScope;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.template.Templates;
import dev.sqlwarehouse.template.WarehouseReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Makes the hooks of the node {@code id}, or of the project where that is empty. A hook may name late only what is {@code known}. */
final class HookCompiler {
    private final Renderer renderer;
    private final LateNodes late;
    private final String id;
    private final boolean incremental;
    private final Predicate<String> known;
    private final List<NodeScope> scopes = new ArrayList<>();

    HookCompiler(Renderer renderer, LateNodes late, String id, boolean incremental, Predicate<String> known) {
        this.renderer = renderer.unconnected();
        this.late = late;
        this.id = id;
        this.incremental = incremental;
        this.known = known;
    }

    /** Hooks from YAML are rendered here; those in a template's config were rendered with it, and may hold {@code named}. */
    List<Hook> of(Mapping config, String key, Collection<Referent> named) {
        List<Hook> hooks = new ArrayList<>();
        for (Value entry : config.list(key)) {
            Mapping hook = entry instanceof Mapping full
                    ? StorageReader.HOOK.check(full)
                    : Mapping.empty(entry.location()).with("sql", entry);
            String text = hook.text("sql").orElseThrow(() -> hook.missing("sql"));
            var written = new Hook(
                    entry.location(),
                    Sql.of(text, entry.location()),
                    hook.flag("transaction").orElse(true),
                    hook.flag("in_sandbox").orElse(true));
            renderer.templates().refuseUnrendered(Value.Scalar.ofText(entry.location(), text));
            hooks.add(
                    renderer.templates().rendersHooksOf(entry.location())
                            ? render(written)
                            : written.with(renderer.bind(written.sql(), named)));
        }
        hooks.removeIf(hook ->
                hook.again().isEmpty() && SqlScanner.tokens(hook.sql().text()).isEmpty());
        return hooks;
    }

    /** Returns the scopes that have rendered its hooks so far. */
    List<NodeScope> scopes() {
        return scopes;
    }

    private Hook render(Hook written) {
        Templates.Template template = renderer.templates().parse(written.sql().text(), written.location());
        NodeScope first = renderer.scope(id, incremental);
        scopes.add(first);
        Sql sql = renderer.bind(template.render(first), first.answers());
        Optional<Function<WarehouseReader, Sql>> again = !first.askedWarehouse()
                ? Optional.empty()
                : Optional.of(late.addHook(pass -> template.render(
                        pass.renderer(known.or(first.parents()::contains)).scope(id, incremental))));
        return new Hook(
                written.location(),
                sql,
                written.inTransaction(),
                written.inSandboxes(),
                again,
                id.isEmpty() ? sourceOf(written, first) : Optional.empty());
    }

    /** The rendered SQL tells versions apart better, but not where it holds the clock, the schema or the warehouse's rows. */
    private Optional<String> sourceOf(Hook written, NodeScope scope) {
        String source = renderer.templates().sourceOf(written.sql().text());
        boolean printsSchema = source.matches("(?s).*\\btarget\\W{1,2}schema\\b.*");
        return scope.askedWarehouse()
                        || scope.askedInstant()
                        || printsSchema
                        || !scope.answers().isEmpty()
                ? Optional.of(source)
                : Optional.empty();
    }
}
