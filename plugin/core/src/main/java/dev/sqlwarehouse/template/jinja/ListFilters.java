package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.NamedTuple;
import dev.sqlwarehouse.template.jinja.python.Operators;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import dev.sqlwarehouse.template.jinja.python.PyText;
import dev.sqlwarehouse.template.jinja.python.Sizes;
import dev.sqlwarehouse.template.jinja.python.TextMethods;
import dev.sqlwarehouse.template.jinja.python.Undefined;
import dev.sqlwarehouse.template.jinja.python.Unsupported;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Implements Jinja's filters of lists and dicts. */
final class ListFilters {
    private static final int BY_NAME = Integer.MAX_VALUE;

    private ListFilters() {}

    static Py apply(Py value, Args args) {
        String filter = args.function();
        return switch (filter) {
            case "length", "count" -> Py.of(Operators.length(value));
            case "list" -> Py.list(value.iterate());
            case "first", "last" -> Py.list(value.iterate()).at(Py.of(filter.equals("first") ? 0 : -1));
            case "join" ->
                Py.of(new TextMethods(args.get(0, "d").map(Py::str).orElse(""))
                        .join(value.iterate().stream()
                                .map(part(args.given(1, "attribute")))
                                .map(Py::str)
                                .toList()));
            case "reverse" -> {
                Py reversed = Operators.slice(
                        value instanceof PyText ? value : Py.list(value.iterate()), Py.none(), Py.none(), Py.of(-1));
                yield value instanceof PyText ? reversed : generator(reversed.iterate().stream());
            }
            case "sum" ->
                value.iterate().stream()
                        .map(part(args.given(0, "attribute")))
                        .reduce(
                                args.get(1, "start").orElse(Py.of(0)),
                                (total, item) -> Operators.apply("+", total, item));
            case "min", "max" ->
                sorted(value.iterate(), key(args, 0, 1), filter.equals("max")).stream()
                        .findFirst()
                        .orElseGet(() -> new Undefined(filter, filter + " got an empty list"));
            case "sort" -> Py.list(sorted(value.iterate(), key(args, 1, 2), args.flag(0, "reverse", false)));
            case "unique" ->
                generator(grouped(value.iterate(), key(args, 0, 1)).stream().map(group -> group.get(0)));
            case "groupby" -> groups(value, args);
            case "items" -> generator(PyDict.of(Args.of(value)).pairs().stream());
            case "dictsort" ->
                Py.list(sorted(
                        PyDict.of(Args.of(value)).pairs(),
                        folded(
                                pair -> pair.at(Py.of(args.text(1, "by", "key").equals("key") ? 0 : 1)),
                                args.flag(0, "case_sensitive", false)),
                        args.flag(2, "reverse", false)));
            case "map" ->
                generator(unlessEmpty(value)
                        .map(
                                args.positional().isEmpty()
                                        ? withDefault(
                                                part(Optional.of(args.required(0, "attribute"))),
                                                args.given(BY_NAME, "default"))
                                        : item -> Filters.apply(
                                                item, args.after(1).to(args.text(0, "filter")))));
            case "select", "reject" ->
                generator(unlessEmpty(value).filter(item -> passes(item, args) == filter.equals("select")));
            case "selectattr", "rejectattr" ->
                generator(unlessEmpty(value)
                        .filter(item -> passes(
                                        part(Optional.of(args.required(0, "attribute")))
                                                .apply(item),
                                        args.after(1))
                                == filter.equals("selectattr")));
            case "batch", "slice" -> cut(value.iterate(), args);
            case "random" ->
                Py.list(value.iterate())
                        .at(Py.of(ThreadLocalRandom.current().nextInt(Math.max(1, Operators.length(value)))));
            default ->
                Unsupported.memberOf("filter", filter)
                        .orElseThrow(() -> Py.error("there is no filter named '" + filter + "'"))
                        .call(args);
        };
    }

    private static Stream<Py> unlessEmpty(Py value) {
        return value.isTrue() ? value.iterate().stream() : Stream.empty();
    }

    private static Py generator(Stream<? extends Py> items) {
        return PySequence.of(PySequence.Kind.GENERATOR, items.toList());
    }

    private static boolean passes(Py item, Args args) {
        return args.positional().isEmpty()
                ? item.isTrue()
                : ValueTests.holds(item, args.after(1).to(args.text(0, "test")));
    }

    /** Takes from an item what a path such as {@code owner.names.0} leads to. */
    private static UnaryOperator<Py> part(Optional<Py> path) {
        return item -> {
            Py part = item;
            for (String step :
                    path.map(written -> List.of(written.str().split("\\.", -1))).orElse(List.of())) {
                part = part.at(step.matches("\\d{1,9}") ? Py.of(Integer.parseInt(step)) : Py.of(step));
            }
            return part;
        };
    }

    private static UnaryOperator<Py> withDefault(UnaryOperator<Py> part, Optional<Py> otherwise) {
        return item -> part.apply(item) instanceof Undefined missing ? otherwise.orElse(missing) : part.apply(item);
    }

    private static UnaryOperator<Py> folded(UnaryOperator<Py> part, boolean mindsCase) {
        return item -> !mindsCase && part.apply(item) instanceof PyText text
                ? Py.of(text.text().toLowerCase(Locale.ROOT))
                : part.apply(item);
    }

    /** Returns what items are compared by: any attributes that the arguments name, with commas between them. */
    private static UnaryOperator<Py> key(Args args, int placeOfCase, int placeOfAttribute) {
        List<Optional<Py>> paths = args.given(placeOfAttribute, "attribute")
                .map(written -> Stream.of(written.str().split(",", -1))
                        .map(Py::of)
                        .map(Optional::of)
                        .toList())
                .orElse(List.of(Optional.empty()));
        return item -> Py.tuple(paths.stream()
                .map(path -> folded(part(path), args.flag(placeOfCase, "case_sensitive", false))
                        .apply(item))
                .toList());
    }

    private static List<Py> sorted(List<Py> items, UnaryOperator<Py> key, boolean descending) {
        Comparator<Map.Entry<Py, Py>> order = Map.Entry.comparingByKey(Operators::compare);
        return items.stream()
                .map(item -> Map.entry(key.apply(item), item))
                .sorted(descending ? order.reversed() : order)
                .map(Map.Entry::getValue)
                .toList();
    }

    private static Collection<List<Py>> grouped(List<Py> items, UnaryOperator<Py> key) {
        return items.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private static Py groups(Py value, Args args) {
        UnaryOperator<Py> grouper =
                withDefault(part(Optional.of(args.required(0, "attribute"))), args.given(1, "default"));
        UnaryOperator<Py> key = folded(grouper, args.flag(2, "case_sensitive", false));
        return Py.list(grouped(sorted(value.iterate(), key, false), key).stream()
                .map(group -> new NamedTuple(
                        List.of("grouper", "list"), Py.tuple(grouper.apply(group.get(0)), Py.list(group))))
                .toList());
    }

    /** {@code batch} makes lists of a size, and {@code slice} a number of lists. */
    private static Py cut(List<Py> items, Args args) {
        boolean bySize = args.function().equals("batch");
        int count = Sizes.ofList(Math.max(1, args.whole(0, bySize ? "linecount" : "slices")));
        int full = bySize ? count : items.size() / count + 1;
        List<Py> parts = new ArrayList<>();
        for (int start = 0; bySize ? start < items.size() : parts.size() < count; ) {
            int end = Math.min(items.size(), start + (bySize || parts.size() < items.size() % count ? full : full - 1));
            PySequence part = Py.list(items.subList(start, end));
            args.given(1, "fill_with")
                    .ifPresent(fill -> part.items()
                            .addAll(Collections.nCopies(full - part.items().size(), fill)));
            parts.add(part);
            start = end;
        }
        return generator(parts.stream());
    }
}
