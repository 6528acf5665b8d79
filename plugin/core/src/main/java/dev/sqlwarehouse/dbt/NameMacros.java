package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.compile.render.YamlScope;
import dev.sqlwarehouse.dbt.context.NodeContext;
import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.time.Instant;
import java.util.Optional;

/** Calls the macros by which dbt names a node's database, schema and relation. */
record NameMacros(ProjectContext project, Instant now) {
    /** {@code custom} is what the node's config asks for. Empty where the macro gives none. */
    Optional<String> call(String macro, Optional<String> custom, Py node, Location location) {
        var context = new NodeContext(
                project, new YamlScope(now), Optional.empty(), location.path(), Mapping.empty(location));
        Py name = context.run()
                .blaming(
                        location,
                        () -> context.visibleMacro(macro)
                                .orElseThrow()
                                .call(Args.of(custom.map(Py::of).orElse(Py.none()), node)));
        return name.isGiven() ? Optional.of(name.str().strip()) : Optional.empty();
    }
}
