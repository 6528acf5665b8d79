package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.compile.render.YamlScope;
import dev.sqlwarehouse.dbt.context.NodeContext;
import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.context.Subject;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiFunction;

/** Calls the macros by which dbt names a node's database, schema and relation. */
record NameMacros(ProjectContext project, Instant now) {
    /** {@code custom} is what the node's config asks for. Empty where the macro gives none. */
    Optional<String> call(String macro, Optional<String> custom, DbtPackage home, Py node) {
        var context = new NodeContext(project, new YamlScope(now), Subject.outsideNodes(home));
        Location location =
                Location.of(home.prefix() + node.dot("original_file_path").str());
        Py name = context.run()
                .blaming(
                        location,
                        () -> context.visibleMacro(macro)
                                .orElseThrow()
                                .call(Args.of(custom.map(Py::of).orElse(Py.none()), node)));
        return name.isGiven() ? Optional.of(name.str().strip()) : Optional.empty();
    }

    /** As in dbt, the macro for the alias sees the schema that the other has given. */
    Relation place(Subject subject, Optional<String> schema, Optional<String> alias) {
        PyDict node = (PyDict) PyValues.of(subject.describe()
                .put("database", project.dialect().database())
                .put("schema", project.target().requiredText("schema"))
                .done());
        BiFunction<String, Optional<String>, String> name = (macro, custom) -> call(macro, custom, subject.home(), node)
                .orElseThrow(() -> new WarehouseException(
                        Location.of(subject.home().prefix()
                                + node.dot("original_file_path").str()),
                        macro + " gives none for this node",
                        "have it give a name"));
        String generated = name.apply("generate_schema_name", schema);
        node.with("schema", generated);
        return new Relation(
                project.folded(generated, "schema"),
                project.folded(name.apply("generate_alias_name", alias), "identifier"));
    }
}
