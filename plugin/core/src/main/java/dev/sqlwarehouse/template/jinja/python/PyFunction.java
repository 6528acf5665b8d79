package dev.sqlwarehouse.template.jinja.python;

import java.util.function.Function;

/** Represents a built-in function or a bound method. */
public record PyFunction(String name, Function<Args, Py> body) implements PyObject {
    @Override
    public String type() {
        return "function";
    }

    @Override
    public String repr() {
        return "<function " + name + ">";
    }

    @Override
    public Py call(Args args) {
        return body.apply(args.to(name));
    }
}
