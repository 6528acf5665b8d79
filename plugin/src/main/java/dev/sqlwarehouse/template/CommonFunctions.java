package dev.sqlwarehouse.template;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.SqlText;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** The functions that mean the same in every template. */
public final class CommonFunctions {
    private CommonFunctions() {}

    public static Map<String, Binding> of(Globals globals) {
        return Map.of(
                "var",
                new Binding.Callable("var(name, default?)", call -> variable(call, globals.vars())),
                "env_var",
                new Binding.Callable("env_var(name, default?)", call -> environment(call, globals)),
                "literal",
                Binding.textFunction("literal(value)", CommonFunctions::literalOf),
                "identifier",
                Binding.textFunction(
                        "identifier(name)", call -> globals.dialect().quote(call.text(0))),
                "target",
                new Binding.Namespace(Map.of(
                        "engine", Binding.text(globals.dialect().engine()), "schema", Binding.text(globals.schema()))),
                "sql",
                SqlHelpers.of(globals.dialect()));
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

    private static String literalOf(Call call) {
        return call.arguments()
                .temporal(0)
                .map(time -> time instanceof Instant instant ? SqlText.literal(instant) : "date '" + time + "'")
                .orElseGet(() -> literalOf(call.value(0)));
    }

    private static String literalOf(Value value) {
        if (value instanceof Value.Scalar scalar) {
            if (scalar.kind() == Value.Kind.TEXT) {
                return SqlText.literal(scalar.text());
            }
            // After a minus sign, a bare negative number would start a comment.
            return scalar.text().startsWith("-") ? "(" + scalar.text() + ")" : scalar.text();
        }
        if (value instanceof Mapping) {
            throw new WarehouseException("literal cannot write a map as SQL", "pass one of its values");
        }
        if (value instanceof Value.Sequence list && list.items().isEmpty()) {
            throw new WarehouseException("literal cannot write an empty list as SQL", "test for it with ?has_content");
        }
        return value instanceof Value.Null
                ? "null"
                : value.asList().stream().map(CommonFunctions::literalOf).collect(joining(", "));
    }
}
