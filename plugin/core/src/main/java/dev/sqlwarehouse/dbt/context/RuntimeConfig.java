package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.Unsupported;
import java.util.Locale;
import java.util.Optional;

/** Provides the settings of the whole run, which packages reach as {@code ref.config} or {@code adapter.config}. */
record RuntimeConfig(NodeContext context, DbtPackage home) implements PyObject {
    @Override
    public String type() {
        return "RuntimeConfig";
    }

    @Override
    public Optional<Py> attribute(String name) {
        ProjectContext project = context.project();
        Mapping arguments =
                project.base().flagsAt(context.scope()::runStartedAt).described();
        return Optional.of(
                switch (name) {
                    case "project_name" -> Py.of(home.name());
                    case "version" -> home.settings().text(name).map(Py::of).orElse(Py.none());
                    case "quoting", "models", "seeds", "snapshots", "sources" ->
                        PyValues.of(home.settings().mapping(name));
                    case "profile_name", "target_name", "threads" ->
                        PyValues.of(project.target()).dot(name);
                    case "credentials" -> PyValues.of(project.target());
                    case "project_root" ->
                        Py.of(home.directory().toAbsolutePath().normalize().toString());
                    case "args" ->
                        PyObject.of(
                                "args",
                                key -> arguments
                                        .get(key.toLowerCase(Locale.ROOT))
                                        .map(PyValues::of)
                                        .orElse(null));
                    case "cli_vars" -> PyValues.of(project.packages().given());
                    case "vars" ->
                        PyObject.of(
                                "vars",
                                member -> member.equals("to_dict")
                                        ? Py.function(
                                                member,
                                                args -> PyValues.of(
                                                        project.packages().rootVars()))
                                        : new Unsupported(member));
                    case "dependencies" -> {
                        var all = new PyDict();
                        project.packages()
                                .all()
                                .forEach(other -> all.with(other.name(), new RuntimeConfig(context, other)));
                        yield all;
                    }
                    default -> new Unsupported("config." + name);
                });
    }
}
