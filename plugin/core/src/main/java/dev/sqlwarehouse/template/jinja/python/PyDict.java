package dev.sqlwarehouse.template.jinja.python;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** Represents a dict, in the order of its keys' first use. */
public record PyDict(Map<Py, Py> entries) implements Py {
    private static final Set<String> METHODS =
            Set.of("get", "keys", "values", "items", "update", "pop", "setdefault", "copy", "clear");

    public PyDict() {
        this(new LinkedHashMap<>());
    }

    /** Returns what {@code dict(...)} makes of its arguments. */
    public static PyDict of(Args args) {
        var dict = new PyDict();
        for (Py given : args.positional()) {
            if (given instanceof PyDict other) {
                dict.entries.putAll(other.entries);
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
        return entries.entrySet().stream()
                .<Py>map(entry -> Py.tuple(entry.getKey(), entry.getValue()))
                .toList();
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
            case "copy" -> new PyDict(new LinkedHashMap<>(entries));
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
}
