package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.template.jinja.JinjaTemplate;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.Run;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Provides {@code var}. A value that is Jinja is rendered where it is asked for. */
record VarFunction(Function<String, Optional<Value>> vars, Supplier<Run> run, Function<WarehouseException, Py> missing)
        implements PyObject {
    @Override
    public String type() {
        return "function";
    }

    @Override
    public Optional<Py> attribute(String name) {
        return name.equals("has_var")
                ? Optional.of(Py.function(
                        name, args -> Py.of(vars.apply(args.text(0, "var_name")).isPresent())))
                : Optional.empty();
    }

    @Override
    public Py call(Args args) {
        String name = args.to("var").text(0, "var_name");
        return vars.apply(name)
                .map(this::rendered)
                .or(() -> args.get(1, "default"))
                .orElseGet(() -> missing.apply(new WarehouseException(
                        "the var '" + name + "' has no value",
                        "set it under vars in dbt_project.yml, pass -Dvar." + name + "=VALUE, or give a default")));
    }

    private Py rendered(Value value) {
        return value instanceof Value.Scalar text && JinjaTemplate.hasMarks(text.text())
                ? Py.of(new JinjaTemplate(text.text(), text.location())
                        .evaluate(run.get())
                        .str())
                : PyValues.of(value);
    }
}
