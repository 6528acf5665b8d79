package dev.sqlwarehouse.template.jinja.python;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds the arguments of one call. Each is asked for by its place and its name, since a template may give it either way. */
public record Args(String function, List<Py> positional, Map<String, Py> named) {
    public static Args of(Py... positional) {
        return new Args("", List.of(positional), Map.of());
    }

    /** Returns these arguments as given to another function. */
    public Args to(String other) {
        return new Args(other, positional, named);
    }

    /** Returns the arguments after the first few. */
    public Args after(int count) {
        return new Args(function, positional.subList(Math.min(count, positional.size()), positional.size()), named);
    }

    public Optional<Py> get(int place, String name) {
        return place < positional.size() ? Optional.of(positional.get(place)) : Optional.ofNullable(named.get(name));
    }

    /** Returns what {@link #get} does, with None counted as absent. */
    public Optional<Py> given(int place, String name) {
        return get(place, name).filter(Py::isGiven);
    }

    public Py required(int place, String name) {
        return get(place, name).orElseThrow(() -> Py.error(function + " needs the argument '" + name + "'"));
    }

    public String text(int place, String name) {
        Py value = required(place, name);
        if (value instanceof PyText text) {
            return text.text();
        }
        throw value.misuse("the argument '" + name + "' of " + function + ", which is text");
    }

    public String text(int place, String name, String otherwise) {
        return given(place, name).map(Py::str).orElse(otherwise);
    }

    public boolean flag(int place, String name, boolean otherwise) {
        return get(place, name).map(Py::isTrue).orElse(otherwise);
    }

    public int whole(int place, String name) {
        return PyNumber.index(required(place, name));
    }

    public int whole(int place, String name, int otherwise) {
        return given(place, name).map(PyNumber::index).orElse(otherwise);
    }
}
