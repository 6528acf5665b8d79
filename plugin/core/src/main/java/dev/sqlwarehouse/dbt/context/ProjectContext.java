package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.DbtConfig;
import dev.sqlwarehouse.dbt.project.DbtFlags;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.dbt.project.NodeNames;
import dev.sqlwarehouse.dbt.project.Packages;
import dev.sqlwarehouse.dbt.project.SourceEntries;
import dev.sqlwarehouse.dbt.project.TestEntries;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;

/** Holds what all the renderings of one compilation share. */
public record ProjectContext(
        Packages packages,
        MacroLibrary macros,
        DocBlocks docs,
        NodeNames names,
        BaseNames base,
        Dialect dialect,
        Mapping target,
        TestEntries tests,
        SourceEntries sources,
        SharedGraph graph) {
    public ProjectContext with(NodeNames others) {
        return new ProjectContext(packages, macros, docs, others, base, dialect, target, tests, sources, graph);
    }

    public DbtFlags flags() {
        return base.flags().given();
    }

    public DbtConfig configs() {
        return new DbtConfig(dialect, base.notes(), flags());
    }

    /** Returns this context with a unit test's overrides. */
    public ProjectContext overridden(Mapping vars, Map<String, String> environment) {
        return new ProjectContext(
                packages.withVars(vars),
                macros,
                docs,
                names,
                base.withEnvironment(environment),
                dialect,
                target,
                tests,
                sources,
                graph);
    }

    /** Returns the context for the files that describe a package's nodes. {@code this} stays as it is, until its table is known. */
    public YamlContext yamlOf(DbtPackage home, Instant now) {
        return new YamlContext(
                base,
                now,
                name -> packages.var(name, home),
                Map.of(
                        "target",
                        PyValues.of(target),
                        "project_name",
                        Py.of(packages.root().name()),
                        "doc",
                        docs.functionOf(home),
                        "this",
                        Py.of("{{ this }}")));
    }

    /** Returns a schema's or a table's name as the engine keeps it, which folds one that the project does not quote. */
    public String folded(String name, String part) {
        return packages.quotes(part) || dialect.engine().equals("duckdb") ? name : name.toLowerCase(Locale.ROOT);
    }
}
