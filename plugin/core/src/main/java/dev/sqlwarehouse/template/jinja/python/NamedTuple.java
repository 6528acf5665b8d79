package dev.sqlwarehouse.template.jinja.python;

import java.util.List;
import java.util.Optional;

/** Represents a tuple whose items also have names. */
public record NamedTuple(List<String> names, PySequence tuple) implements PyObject {
    @Override
    public String type() {
        return "tuple";
    }

    @Override
    public String repr() {
        return tuple.repr();
    }

    @Override
    public Optional<List<Py>> elements() {
        return tuple.elements();
    }

    @Override
    public Optional<Py> item(Py key) {
        return tuple.item(key);
    }

    @Override
    public Optional<Py> attribute(String name) {
        return names.contains(name) ? Optional.of(tuple.items().get(names.indexOf(name))) : tuple.attribute(name);
    }
}
