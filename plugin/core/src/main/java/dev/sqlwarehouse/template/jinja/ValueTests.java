package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Operators;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyFunction;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import dev.sqlwarehouse.template.jinja.python.PyText;
import dev.sqlwarehouse.template.jinja.python.TextMethods;
import dev.sqlwarehouse.template.jinja.python.Undefined;
import dev.sqlwarehouse.template.jinja.python.Unsupported;
import java.util.Set;

/** Implements Jinja's tests, as in {@code x is defined}. */
final class ValueTests {
    private ValueTests() {}

    static boolean holds(Py value, Args args) {
        String test = args.function();
        return switch (test) {
            case "defined" -> !(value instanceof Undefined);
            case "undefined" -> value instanceof Undefined;
            case "none" -> value.equals(Py.none());
            case "boolean" -> value.type().equals("bool");
            case "true", "false" -> value.type().equals("bool") && value.isTrue() == test.equals("true");
            case "integer" -> value.type().equals("int");
            case "float" -> value.type().equals("float");
            case "number" -> value instanceof PyNumber;
            case "string" -> value instanceof PyText;
            case "mapping" -> value instanceof PyDict || (value instanceof PyObject object && object.isMapping());
            case "iterable" -> value instanceof PyText || value.elements().isPresent();
            case "sequence" ->
                value instanceof PySequence sequence
                        ? Set.of("list", "tuple", "range").contains(sequence.type())
                        : value instanceof PyText || value.elements().isPresent();
            case "callable" ->
                value instanceof PyFunction || value instanceof Unsupported || value instanceof Undefined;
            case "escaped" -> false;
            case "filter", "test" -> throw new Unsupported(test).refusal();
            case "lower", "upper" ->
                new TextMethods(value.str()).call(args.to("is" + test)).isTrue();
            case "odd", "even" ->
                Operators.apply("%", PyNumber.from(value), Py.of(2)).equals(Py.of(test.equals("odd") ? 1 : 0));
            case "divisibleby" ->
                !Operators.apply("%", PyNumber.from(value), args.required(0, "num"))
                        .isTrue();
            case "sameas" ->
                value.type().equals(args.required(0, "other").type()) && value.equals(args.required(0, "other"));
            default -> Operators.holds(comparison(test), value, args.required(0, "other"));
        };
    }

    private static String comparison(String test) {
        return switch (test) {
            case "==", "eq", "equalto" -> "==";
            case "!=", "ne" -> "!=";
            case "<", "lt", "lessthan" -> "<";
            case "<=", "le" -> "<=";
            case ">", "gt", "greaterthan" -> ">";
            case ">=", "ge" -> ">=";
            case "in" -> "in";
            default -> throw Py.error("there is no test named '" + test + "'");
        };
    }
}
