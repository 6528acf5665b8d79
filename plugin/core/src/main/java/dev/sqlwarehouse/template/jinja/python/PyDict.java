package dev.sqlwarehouse.template.jinja.python;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Represents a dict, in the order of its keys' first use. Threads may share one, as they do dbt's {@code graph}. */
public record PyDict(Map<Py, Py> entries) implements Py {
    private static final Set<String> METHODS = Set.of(
            "get", "keys", "values", "items", "update", "pop", "setdefault", "copy", "clear", "popitem", "fromkeys");

    public PyDict() {
        this(Collections.synchronizedMap(new LinkedHashMap<>()));
    }

    /** Returns what {@code dict(...)} makes of its arguments. */
    public static PyDict of(Args args) {
        var dict = new PyDict();
        for (Py given : args.positional()) {
            if (given instanceof PyDict other) {
                other.entries.forEach(dict.entries::put);
            } else if (given instanceof PyObject && given.attribute("keys").isPresent()) {
                given.dot("keys").call(Args.of()).iterate().forEach(key -> dict.entries.put(key, given.at(key)));
            } else {
                given.iterate().forEach(pair -> dict.entries.put(pair.at(Py.of(0)), pair.at(Py.of(1))));
            }
        }
        args.named().forEach(dict::with);
        return dict;
    }

    /** Sets a key, and returns this dict. */
    public PyDict with(String key, Py value) {
        entries.put(Py.of(key), value);
        return this;
    }

    public PyDict with(String key, String text) {
        return with(key, Py.of(text));
    }

    public List<Py> pairs() {
        List<Py> pairs = new ArrayList<>();
        entries.forEach((key, value) -> pairs.add(Py.tuple(key, value)));
        return pairs;
    }

    /** Returns its entries as a call's arguments by name. */
    public Args asArguments() {
        Map<String, Py> named = new LinkedHashMap<>();
        entries.forEach((key, value) -> named.put(key.str(), value));
        return new Args("", List.of(), named);
    }

    @Override
    public String type() {
        return "dict";
    }

    @Override
    public String repr() {
        var all = new StringJoiner(", ", "{", "}");
        entries.forEach((key, value) ->
                Sizes.ofText(all.add(key.repr() + ": " + value.repr()).length()));
        return all.toString();
    }

    @Override
    public boolean isTrue() {
        return !entries.isEmpty();
    }

    @Override
    public Optional<List<Py>> elements() {
        return Optional.of(List.copyOf(entries.keySet()));
    }

    @Override
    public Optional<Py> item(Py key) {
        return Optional.ofNullable(entries.get(key));
    }

    @Override
    public Optional<Py> attribute(String name) {
        return METHODS.contains(name) ? Optional.of(Py.function(name, this::method)) : Optional.empty();
    }

    private Py method(Args args) {
        Py otherwise = args.get(1, "default").orElse(Py.none());
        Sizes.ofList(entries.size());
        return switch (args.function()) {
            case "get" -> entries.getOrDefault(args.required(0, "key"), otherwise);
            case "keys" -> PySequence.of(PySequence.Kind.DICT_KEYS, entries.keySet());
            case "values" -> PySequence.of(PySequence.Kind.DICT_VALUES, entries.values());
            case "items" -> PySequence.of(PySequence.Kind.DICT_ITEMS, pairs());
            case "setdefault" -> entries.computeIfAbsent(args.required(0, "key"), key -> otherwise);
            case "copy" -> of(Args.of(this));
            case "fromkeys" ->
                of(Args.of(Py.list(args.required(0, "keys").iterate().stream()
                        .map(key -> Py.tuple(key, otherwise))
                        .toList())));
            case "popitem" -> {
                Py last =
                        Py.list(iterate()).item(Py.of(-1)).orElseThrow(() -> Py.error("popitem found the dict empty"));
                yield Py.tuple(last, requireNonNull(entries.remove(last)));
            }
            case "pop" ->
                Optional.ofNullable(entries.remove(args.required(0, "key")))
                        .or(() -> args.get(1, "default"))
                        .orElseThrow(() -> Py.error(
                                "the dict has no key " + args.required(0, "key").repr()));
            case "update" -> {
                entries.putAll(of(args).entries);
                yield Py.none();
            }
            default -> {
                entries.clear();
                yield Py.none();
            }
        };
    }

    @Override
    public boolean equals(@Nullable Object other) {
        Work.spend(entries.size());
        return other instanceof PyDict dict && entries.equals(dict.entries);
    }

    @Override
    public int hashCode() {
        Work.spend(entries.size());
        return entries.hashCode();
    }
}
