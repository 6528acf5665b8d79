package dev.sqlwarehouse.template.jinja.python;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Represents a list, a tuple, a set, or what a filter such as {@code map} yields. */
public record PySequence(Kind kind, List<Py> items) implements Py {
    /** Lists Python's types, as far as a template can tell them apart. */
    public enum Kind {
        LIST,
        TUPLE,
        SET,
        RANGE,
        GENERATOR,
        DICT_KEYS,
        DICT_VALUES,
        DICT_ITEMS
    }

    private static final Set<String> READING = Set.of("index", "count");
    private static final Set<String> OF_LISTS =
            Set.of("append", "extend", "insert", "pop", "remove", "clear", "copy", "reverse", "sort");
    private static final Set<String> OF_SETS = Set.of(
            "add",
            "update",
            "discard",
            "remove",
            "clear",
            "copy",
            "union",
            "intersection",
            "difference",
            "symmetric_difference",
            "issubset",
            "issuperset",
            "isdisjoint",
            "difference_update",
            "intersection_update",
            "symmetric_difference_update");

    public static PySequence of(Kind kind, Collection<? extends Py> items) {
        Sizes.ofList(items.size());
        Work.spend(items.size());
        // A template may keep a list in the graph, which all threads share.
        return new PySequence(
                kind,
                Collections.synchronizedList(new ArrayList<>(kind == Kind.SET ? new LinkedHashSet<>(items) : items)));
    }

    /** Returns where an index lies, which counts from the end if it is negative. */
    public static Optional<Integer> place(Py key, int size) {
        if (!(key instanceof PyNumber number && number.isWhole())) {
            return Optional.empty();
        }
        int index = PyNumber.index(key);
        return Optional.of(index < 0 ? index + size : index).filter(place -> place >= 0 && place < size);
    }

    @Override
    public String type() {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String repr() {
        var all = new StringJoiner(", ");
        items.forEach(item -> Sizes.ofText(all.add(item.repr()).length()));
        return switch (kind) {
            case LIST -> "[" + all + "]";
            case TUPLE -> "(" + all + (items.size() == 1 ? ",)" : ")");
            case SET -> items.isEmpty() ? "set()" : "{" + all + "}";
            default -> type() + "([" + all + "])";
        };
    }

    @Override
    public boolean isTrue() {
        return kind == Kind.GENERATOR || !items.isEmpty();
    }

    @Override
    public Optional<List<Py>> elements() {
        return Optional.of(items);
    }

    @Override
    public Optional<Py> item(Py key) {
        return place(key, items.size()).map(items::get);
    }

    @Override
    public Optional<Py> attribute(String name) {
        if (kind == Kind.SET) {
            return OF_SETS.contains(name) ? Optional.of(Py.function(name, this::setMethod)) : Optional.empty();
        }
        return READING.contains(name) || (kind == Kind.LIST && OF_LISTS.contains(name))
                ? Optional.of(Py.function(name, this::method))
                : Optional.empty();
    }

    private Py method(Args args) {
        return switch (args.function()) {
            case "index" -> Py.of(indexOf(args.required(0, "value")));
            case "count" -> Py.of(Collections.frequency(items, args.required(0, "value")));
            case "copy" -> of(kind, items);
            case "pop" ->
                items.remove((int) place(args.get(0, "index").orElse(Py.of(-1)), items.size())
                        .orElseThrow(() -> Py.error("pop found no item there")));
            default -> change(args);
        };
    }

    private Py change(Args args) {
        switch (args.function()) {
            case "append" -> items.add(args.required(0, "value"));
            case "extend" -> items.addAll(args.required(0, "values").iterate());
            case "insert" -> {
                int index = args.whole(0, "index");
                items.add(
                        Math.max(0, Math.min(items.size(), index < 0 ? index + items.size() : index)),
                        args.required(1, "value"));
            }
            case "remove" -> items.remove(indexOf(args.required(0, "value")));
            case "reverse" -> Collections.reverse(items);
            case "sort" -> {
                Comparator<Py> order = Comparator.comparing(
                        item -> args.given(0, "key")
                                .map(key -> key.call(Args.of(item)))
                                .orElse(item),
                        Operators::compare);
                items.sort(args.flag(1, "reverse", false) ? order.reversed() : order);
            }
            default -> items.clear();
        }
        Sizes.ofList(items.size());
        return Py.none();
    }

    private Py setMethod(Args args) {
        return switch (args.function()) {
            case "add" -> become(combine("union", List.of(args.required(0, "value"))));
            case "discard" -> become(combine("difference", List.of(args.required(0, "value"))));
            case "update" -> become(setMethod(args.to("union")));
            case "difference_update", "intersection_update", "symmetric_difference_update" ->
                become(setMethod(args.to(args.function().replace("_update", ""))));
            case "remove", "clear", "copy" -> method(args);
            default ->
                args.positional().stream()
                        .reduce(
                                of(kind, items),
                                (all, other) -> ((PySequence) all).combine(args.function(), other.iterate()));
        };
    }

    private Py become(Py other) {
        items.clear();
        items.addAll(other.iterate());
        return Py.none();
    }

    Py combine(String operation, List<Py> others) {
        Set<Py> own = new HashSet<>(items);
        Set<Py> other = new HashSet<>(others);
        Stream<Py> both = Stream.concat(items.stream(), others.stream());
        return switch (operation) {
            case "issubset" -> Py.of(other.containsAll(own));
            case "issuperset" -> Py.of(own.containsAll(other));
            case "isdisjoint" -> Py.of(Collections.disjoint(own, other));
            case "union" -> of(Kind.SET, both.toList());
            case "intersection" ->
                of(Kind.SET, items.stream().filter(other::contains).toList());
            case "difference" ->
                of(
                        Kind.SET,
                        items.stream().filter(item -> !other.contains(item)).toList());
            default ->
                of(
                        Kind.SET,
                        both.filter(item -> own.contains(item) != other.contains(item))
                                .toList());
        };
    }

    private int indexOf(Py value) {
        int index = items.indexOf(value);
        if (index < 0) {
            throw Py.error(value.repr() + " is not in the " + type());
        }
        return index;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        Work.spend(items.size());
        return other instanceof PySequence sequence
                && kind == sequence.kind
                && ((kind == Kind.SET || kind == Kind.DICT_KEYS)
                        ? new HashSet<>(items).equals(new HashSet<>(sequence.items))
                        : items.equals(sequence.items));
    }

    @Override
    public int hashCode() {
        Work.spend(items.size());
        return items.stream().mapToInt(Py::hashCode).sum();
    }
}
