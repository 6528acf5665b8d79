package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Provides the functions that mean the same in every template. */
public final class CommonFunctions {
    private CommonFunctions() {}

    public static Map<String, Binding> of(Globals globals) {
        Map<String, Binding> functions = new HashMap<>(new WarehouseFunctions(globals.dialect()).all());
        functions.putAll(Map.of(
                "var",
                new Binding.Callable("var(name, default?)", call -> variable(call, globals.vars())),
                "env_var",
                new Binding.Callable("env_var(name, default?)", call -> environment(call, globals)),
                "literal",
                Binding.textFunction("literal(value)", new Literals(globals.dialect(), globals.zone())::of),
                "identifier",
                Binding.textFunction(
                        "identifier(name)", call -> globals.dialect().quote(call.text(0))),
                "target",
                new Binding.Namespace(Map.of(
                        "engine",
                        Binding.text(globals.dialect().engine()),
                        "name",
                        Binding.text(globals.target()),
                        "schema",
                        Binding.text(globals.schema()))),
                "sql",
                SqlHelpers.of(globals.dialect(), globals.zone())));
        return functions;
    }

    private static Binding variable(Call call, Mapping vars) {
        String name = call.text(0);
        Optional<Value> value = vars.get(name);
        if (value.isPresent()) {
            return new Binding.Data(value.get());
        }
        if (call.has(1)) {
            return call.handBack(1);
        }
        throw new WarehouseException(
                "the var '" + name + "' has no value",
                Spelling.nearest(name, vars.keys())
                        .filter(near -> !near.equals(name))
                        .map(near -> "did you mean '" + near + "'?")
                        .orElse("set it under vars in warehouse.yml, pass -Dvar." + name
                                + "=VALUE, or give a default"));
    }

    private static Binding environment(Call call, Globals globals) {
        String value = globals.environment().get(call.text(0));
        if (value == null && !call.has(1)) {
            throw new WarehouseException(
                    "the environment variable " + call.text(0) + " is not set",
                    "set it, or give a default as the second argument");
        }
        return value == null ? call.handBack(1) : Binding.text(value);
    }
}
